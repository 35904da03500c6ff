/* Lets something else look at the objects that a marking finds, and keep sums by zone as the marker does.
 * Only a survey's first pass has one, and runs a variant of the marker's loop for it. */
#pragma once

#include "mark/objects.h"

typedef struct rs_inspector {
    _Atomic bool *ignored; /* by class id: it has no use for these */
    /* On any worker, once for each other object and before its references are followed. It may read more of
     * the object's own window of the cache. */
    void (*inspect)(struct rs_inspector *self, rs_worker *worker, const rs_class *class, const char *object,
                    uint64_t position, uint32_t label);
    /* With no worker at work: brings its sums up to date. */
    void (*flush)(struct rs_inspector *self, rs_mark *mark);
    /* After a flush: forgets the zones that have moved, whose objects will be shown again; or all. */
    void (*forget)(struct rs_inspector *self, rs_mark *mark, bool all);
} rs_inspector;

RS_HOT void rs_inspect(rs_worker *worker, const rs_class *class, const char *object, uint64_t position,
                       uint32_t label) {
    rs_inspector *inspector = worker->mark->plan.inspector;
    if (inspector && !atomic_load_explicit(&inspector->ignored[class->id], memory_order_relaxed))
        inspector->inspect(inspector, worker, class, object, position, label);
}

static inline void rs_inspector_flush(rs_mark *mark) {
    if (mark->plan.inspector)
        mark->plan.inspector->flush(mark->plan.inspector, mark);
}

static inline void rs_inspector_forget(rs_mark *mark, bool all) {
    if (mark->plan.inspector)
        mark->plan.inspector->forget(mark->plan.inspector, mark, all);
}
