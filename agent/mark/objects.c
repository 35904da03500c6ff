#include "mark/objects.h"

#include <stdlib.h>

rs_object_view rs_worker_object_at(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    if (position >= mark->map.span || position % mark->heap->layout.alignment)
        return (rs_object_view){0};
    return rs_view_object(worker, &mark->map, &mark->heap->layout, mark->cache, position);
}

bool rs_guess_holds(rs_worker *worker, uint64_t position) {
    rs_object_view object = rs_worker_object_at(worker, position);
    uint32_t moved = worker->mark->heap->layout.moved_bits;
    return object.class && (!moved || (rs_u32_at(object.start, 0) & moved) != moved);
}

static void adjust(rs_worker *worker, uint64_t position, uint32_t cell, int64_t bytes, int64_t objects) {
    rs_mark *mark = worker->mark;
    uint32_t region = mark->map.regions[position >> mark->map.bin_shift];
    if (!rs_totals_adjust(&mark->counts->tallies, region - 1, cell, bytes, objects, worker->stats))
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
}

void rs_count_native(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label,
                     int sign) {
    const rs_mark *mark = worker->mark;
    const rs_layout *layout = &mark->heap->layout;
    uint64_t viewed = 0;
    if (!(object->class->traits & RS_TRAIT_DIRECT_BUFFER) || !layout->buffer_capacity_offset)
        return;
    memcpy(&viewed, object->start + layout->buffer_viewed_offset, layout->reference_size);
    if (viewed >> (mark->heap->uncolour ? RS_COLOURED_NULL_BITS : 0))
        return;
    uint32_t capacity = rs_u32_at(object->start, layout->buffer_capacity_offset);
    if (mark->pass == RS_PASS_SETS)
        adjust(worker, position, rs_worker_cell(worker, label, RS_SUM_NATIVE), sign * (int64_t)capacity, 0);
    else
        worker->paths[label].native_bytes += capacity;
}

static int by_falling_position(const void *item, const void *other) {
    uint64_t first = ((const rs_edge *)item)->position;
    uint64_t second = ((const rs_edge *)other)->position;
    return (first < second) - (first > second);
}

/* Copies the pages of the last edges, as far as they lie in one bin. Returns how many edges come before. */
static size_t load_last_bin(rs_mark *mark, const rs_edges *edges) {
    uint64_t pages[RS_CACHE_PAGES];
    size_t count = 0;
    size_t rest = edges->count;
    uint64_t end = rs_bin_end(&mark->map, edges->list[rest - 1].position);
    for (; rest && edges->list[rest - 1].position < end; rest--) {
        uint64_t page = edges->list[rest - 1].position / RS_PAGE * RS_PAGE;
        if (!count || pages[count - 1] != page)
            pages[count++] = page;
    }
    rs_cache_load(mark->cache, pages, count);
    return rest;
}

void rs_uncount_relabelled(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    rs_edges *edges = &worker->relabelled;
    if (mark->cache && edges->count)
        qsort(edges->list, edges->count, sizeof *edges->list, by_falling_position);
    for (size_t unloaded = edges->count; edges->count; edges->count--) {
        if (mark->cache && edges->count == unloaded)
            unloaded = load_last_bin(mark, edges);
        rs_edge edge = edges->list[edges->count - 1];
        rs_object_view object = rs_worker_object_at(worker, edge.position);
        if (!object.class && mark->cache && mark->cache->interrupted)
            return;
        if (!object.class)
            continue;
        rs_count_native(worker, edge.position, &object, edge.label, -1);
        uint32_t cell = rs_worker_cell(worker, edge.label, object.class->id);
        uint64_t end = edge.position + object.bytes;
        for (uint64_t at = edge.position, stop = 0; at < end; at = stop) {
            stop = rs_bin_end(&mark->map, at) < end ? rs_bin_end(&mark->map, at) : end;
            adjust(worker, at, cell, -(int64_t)(stop - at), -(at == edge.position));
        }
    }
}
