/* The slots that a survey reads twice, since they may hold the head of a list that moves. A survey comes to a
 * head some time after it has read the slot, and by then the application may have taken that node and cut it
 * off from the rest. survey/heads.h mends that from what is noted here.
 *
 * Heads lie in static fields, and in objects of which there are few: so the first instances of each class are
 * watched, and all those of a class with RS_TRAIT_HEADS. */
#pragma once

#include "mark/mark.h"

enum { RS_WATCHED_INSTANCES = 16 };

static inline size_t rs_watched_count(const rs_mark *mark) {
    return mark->watched_count < mark->watched_limit ? mark->watched_count : mark->watched_limit;
}

/* Whether the next instance of a class is to be watched. */
static inline bool rs_is_watched(const rs_worker *worker, const rs_class *class) {
    return worker->cache && class->shape.form < RS_FORM_VALUE_ARRAY &&
           (class->traits & RS_TRAIT_HEADS || class->shape.form == RS_FORM_MIRROR ||
            worker->sightings[class->id] < RS_WATCHED_INSTANCES);
}

/* A target in the slot's own page was copied at the same moment, and needs no second look. */
static inline void rs_watch(rs_mark *mark, rs_watched_slot slot) {
    if ((slot.object + slot.offset) / RS_PAGE == slot.target / RS_PAGE || slot.target >= mark->map.span)
        return;
    size_t place = atomic_fetch_add_explicit(&mark->watched_count, 1, memory_order_relaxed);
    slot.rank = mark->rank;
    if (place < mark->watched_limit)
        mark->watched[place] = slot;
}
