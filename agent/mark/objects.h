/* Reads objects for a worker: in place inside a safepoint, and through the cache in a survey. Nothing is read
 * that the heap's map does not show to be in use. */
#pragma once

#include "mark/worker.h"

/* NULL unless all of the range is in use. A copy lasts until another bin is read. */
RS_HOT const char *rs_view(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t position,
                           uint64_t bytes) {
    if (!rs_heap_map_holds(map, position, bytes))
        return NULL;
    return careful ? rs_cache_view(worker->mark->cache, position, bytes)
                   : (const char *)(map->base + position);
}

typedef struct rs_object_view {
    const rs_class *class; /* NULL unless a whole object is there */
    const char *start;     /* of an instance's fields, all of a mirror, or an array's header */
    uint64_t bytes;
} rs_object_view;

RS_HOT rs_object_view rs_view_object(rs_worker *worker, const rs_heap_map *map, const rs_layout *layout,
                                     bool careful, uint64_t position) {
    rs_mark *mark = worker->mark;
    const char *start = rs_view(worker, map, careful, position, layout->smallest);
    if (__builtin_expect(!start, 0))
        return (rs_object_view){0};
    uint64_t word = rs_class_word(layout, start);
    const rs_class *class = rs_classes_find(&mark->classes.table, word);
    /* A scan has listed the classes a moment ago: only a real object can have a newer one. */
    if (__builtin_expect(!class, 0) &&
        !(class = rs_classes_learn(&mark->classes, word, !careful && mark->tolerant)))
        return (rs_object_view){0};
    if (careful || class->shape.form != RS_FORM_INSTANCE)
        start = rs_view(worker, map, careful, position, class->shape.bytes);
    uint64_t bytes = start ? rs_object_bytes(layout, &class->shape, start) : 0;
    if (__builtin_expect(!start || bytes < class->shape.bytes || !rs_heap_map_holds(map, position, bytes), 0))
        return (rs_object_view){0};
    if (careful && class->shape.form == RS_FORM_MIRROR &&
        !(start = rs_view(worker, map, true, position, bytes)))
        return (rs_object_view){0};
    return (rs_object_view){class, start, bytes};
}

/* The same for any position, however unlikely. */
rs_object_view rs_worker_object_at(rs_worker *worker, uint64_t position);

/* Whether a guess leads to an object. Stale words often lead to old copies, in memory that has been handed
 * out again but not yet written. */
bool rs_guess_holds(rs_worker *worker, uint64_t position);

/* Counts the capacity of a direct buffer that is no view of another, or with a sign of -1 takes it out again.
 */
void rs_count_native(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label,
                     int sign);

/* Takes the objects whose labels have changed out of the totals of their old ones. A survey that a pause has
 * interrupted keeps the rest for later. */
void rs_uncount_relabelled(rs_worker *worker);
