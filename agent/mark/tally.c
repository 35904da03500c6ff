#include "mark/tally.h"

#include "mark/slots.h"

#include <stdlib.h>

static void adjust(rs_worker *worker, uint64_t position, uint32_t cell, int64_t bytes, int64_t objects) {
    rs_mark *mark = worker->mark;
    rs_mark_need(mark, rs_totals_adjust(&mark->counts->tallies, rs_zone_at(&mark->map, position), cell, bytes,
                                        objects, worker->stats));
}

/* The end of the part of a range that lies in the bin of its start. */
static uint64_t end_in_bin(const rs_heap_map *map, uint64_t start, uint64_t end) {
    return rs_bin_end(map, start) < end ? rs_bin_end(map, start) : end;
}

void rs_count_object(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label) {
    rs_mark *mark = worker->mark;
    rs_heap_map *map = &mark->map;
    uint32_t key = rs_worker_admit(worker, object->class, label);
    uint64_t end = position + object->bytes;
    rs_bin *bin = &map->bins[position >> map->bin_shift];
    if (bin->humongous_start && position >> map->bin_shift << map->bin_shift == position) {
        bin->class_id = object->class->id;
        bin->object_bytes = object->bytes;
    }
    if (object->class->role && mark->pass != RS_PASS_PLAIN)
        rs_count_off_heap(worker, position, object, label, 1);
    rs_worker_count(worker, mark->pass, key, label, end_in_bin(map, position, end) - position);
    /* Each zone gets its part. */
    for (uint64_t at = rs_bin_end(map, position); at < end; at = rs_bin_end(map, at)) {
        rs_worker_enter(worker, at);
        rs_sums_add(&worker->tallies, key, end_in_bin(map, at, end) - at);
        if (mark->pass == RS_PASS_PATHS)
            worker->paths[label].bytes += end_in_bin(map, at, end) - at;
    }
    rs_worker_enter(worker, position);
}

static int by_falling_position(const void *item, const void *other) {
    uint64_t first = ((const rs_edge *)item)->position;
    uint64_t second = ((const rs_edge *)other)->position;
    return (first < second) - (first > second);
}

/* Copies the pages of the last edges, as far as they lie in one bin. Returns how many edges come before. */
static size_t load_last_bin(rs_worker *worker, const rs_edges *edges) {
    uint64_t pages[RS_CACHE_WINDOW / RS_PAGE];
    size_t count = 0;
    size_t rest = edges->count;
    uint64_t end = rs_bin_end(&worker->mark->map, edges->list[rest - 1].position);
    for (; rest && edges->list[rest - 1].position < end; rest--) {
        uint64_t page = edges->list[rest - 1].position / RS_PAGE * RS_PAGE;
        if (!count || pages[count - 1] != page)
            pages[count++] = page;
    }
    rs_cache_load(worker->cache, pages, count);
    return rest;
}

static void postpone_elements(rs_worker *worker, uint64_t start, uint64_t count) {
    const rs_mark *mark = worker->mark;
    uint64_t size = mark->heap->layout.reference_size;
    for (uint64_t at = start, end = start + count * size, stop = 0; at < end; at = stop) {
        stop = end_in_bin(&mark->map, at, end);
        rs_worker_note(
            worker, &worker->relabelled,
            (rs_edge){.position = at, .label = (uint32_t)((stop - at) / size), .kind = RS_EDGE_ELEMENTS});
    }
}

/* An array's elements have no source but themselves. Only they can lie on a page that is not copied yet; if a
 * pause comes before it is, the rest of them go back on the list. */
static void uncount_slots(rs_worker *worker, uint64_t source, uint64_t start, uint64_t count) {
    rs_mark *mark = worker->mark;
    rs_scanner scanner = rs_scanner_open(worker);
    rs_variant variant = rs_variant_of(mark);
    for (uint64_t at = start; count; at += rs_slot_size(variant), count--) {
        const char *slot = rs_view(worker, at, rs_slot_size(variant));
        if (!slot && rs_worker_interrupted(worker)) {
            postpone_elements(worker, at, count);
            return;
        }
        uint64_t target = 0;
        uint32_t zone =
            slot && rs_decode(&scanner, variant, slot, &target) ? rs_zone_of_object(&mark->map, target) : 0;
        if (zone)
            rs_mark_need(mark, rs_totals_adjust(&mark->counts->references,
                                                rs_zone_at(&mark->map, source == RS_NO_SLOT ? at : source),
                                                zone, -1, 0, worker->stats));
    }
}

/* A survey may have no matrix but the second pass's. */
static void uncount_references(rs_worker *worker, uint64_t position, const rs_object_view *object) {
    const rs_layout *layout = &worker->mark->heap->layout;
    const rs_shape *shape = &object->class->shape;
    const rs_field_run *runs = (const rs_field_run *)shape->runs;
    if (shape->form == RS_FORM_REFERENCE_ARRAY)
        uncount_slots(worker, RS_NO_SLOT, position + shape->bytes,
                      rs_u32_at(object->start, layout->length_offset));
    else if (shape->form == RS_FORM_MIRROR)
        uncount_slots(worker, position, position + shape->bytes,
                      rs_u32_at(object->start, layout->mirror_statics_offset));
    else if (shape->form == RS_FORM_SOFT_REFERENCE || shape->form == RS_FORM_FINAL_REFERENCE)
        uncount_slots(worker, position, position + layout->referent_offset, 1);
    for (uint32_t i = 0; i < shape->run_count; i++)
        uncount_slots(worker, position, position + runs[i].offset, runs[i].count);
}

static void uncount_object(rs_worker *worker, rs_edge edge) {
    const rs_heap_map *map = &worker->mark->map;
    rs_object_view object = rs_worker_object_at(worker, edge.position);
    if (!object.class) {
        if (rs_worker_interrupted(worker))
            rs_worker_note(worker, &worker->relabelled, edge);
        return;
    }
    if (object.class->role)
        rs_count_off_heap(worker, edge.position, &object, edge.label, -1);
    uint32_t cell = rs_worker_cell(worker, edge.label, object.class->id);
    uint64_t end = edge.position + object.bytes;
    for (uint64_t at = edge.position; at < end; at = rs_bin_end(map, at))
        adjust(worker, at, cell, -(int64_t)(end_in_bin(map, at, end) - at), -(at == edge.position));
    if (worker->cache)
        uncount_references(worker, edge.position, &object);
}

void rs_uncount_relabelled(rs_worker *worker) {
    rs_edges *edges = &worker->relabelled;
    if (worker->cache && edges->count)
        qsort(edges->list, edges->count, sizeof *edges->list, by_falling_position);
    for (size_t unloaded = edges->count; edges->count && !rs_worker_interrupted(worker);) {
        if (worker->cache && edges->count == unloaded)
            unloaded = load_last_bin(worker, edges);
        rs_edge edge = edges->list[--edges->count];
        if (edge.kind == RS_EDGE_ELEMENTS)
            uncount_slots(worker, RS_NO_SLOT, edge.position, edge.label);
        else
            uncount_object(worker, edge);
        rs_worker_step(worker, 1);
    }
}
