/* Lets something else look at the objects that a marking finds, and keep sums by zone as the marker does. It
 * is shown the first object of each class, and every object of the classes that it asks for. */
#pragma once

#include "mark/objects.h"

typedef struct rs_inspector {
    /* On any worker, once for each object and before its references are followed. Returns whether it wants
     * the other objects of that class. It may read more of the object's own window of the cache. */
    bool (*inspect)(struct rs_inspector *self, rs_worker *worker, uint64_t position,
                    const rs_object_view *object, uint32_t label);
    /* With no worker at work: brings its sums up to date. */
    void (*flush)(struct rs_inspector *self, rs_mark *mark);
    /* After a flush: forgets the zones that have moved, whose objects will be shown again; or all. */
    void (*forget)(struct rs_inspector *self, rs_mark *mark, bool all);
} rs_inspector;

static inline void rs_inspector_flush(rs_mark *mark) {
    if (mark->plan.inspector)
        mark->plan.inspector->flush(mark->plan.inspector, mark);
}

static inline void rs_inspector_forget(rs_mark *mark, bool all) {
    if (mark->plan.inspector)
        mark->plan.inspector->forget(mark->plan.inspector, mark, all);
}
