#include "mark/slots.h"

/* The remembered set may take this part of the used heap, and always has room for so many slots. */
enum { REMEMBERED_PART = 100, FEWEST_SLOTS = 1 << 16 };

void rs_remember_slot(rs_worker *worker, uint64_t slot, uint32_t label, uint16_t rank, uint32_t target) {
    rs_mark *mark = worker->mark;
    size_t most =
        (FEWEST_SLOTS + mark->map.used_bytes / REMEMBERED_PART / sizeof(rs_edge)) / mark->plan.workers;
    atomic_store_explicit(&mark->map.zones[worker->zone].remembered, true, memory_order_relaxed);
    if (slot == RS_NO_SLOT || worker->remembered.count >= most ||
        !rs_edges_add(&worker->remembered, (rs_edge){slot, label, RS_EDGE_SLOT, rank, (uint16_t)target}))
        atomic_store_explicit(&mark->map.zones[worker->zone].unremembered, true, memory_order_relaxed);
}

void rs_follow_later(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label, uint16_t rank) {
    rs_mark *mark = worker->mark;
    const rs_heap_map *map = &mark->map;
    uint32_t zone = rs_zone_of_object(map, position);
    /* Beside the application, the object may be newer than the map. */
    if (!zone && !(worker->cache && position < map->span && position % sizeof(uint64_t) == 0)) {
        rs_worker_invalid(worker);
        return;
    }
    if (worker->cache && rs_needs_remembering(worker, map, zone))
        rs_remember_slot(worker, slot, label, rank, zone);
    if (zone && (worker->cache || mark->pass != RS_PASS_SETS))
        rs_sums_add(&worker->references, zone, 1);
    if (zone && rank <= mark->rank)
        rs_mark_grey(worker, position, label);
    else if (!zone || mark->pass == RS_PASS_SETS || !rs_is_marked(map, position))
        rs_worker_note(worker, &worker->deferred,
                       (rs_edge){position, label, RS_EDGE_OBJECT, rank, (uint16_t)zone});
}
