#include "mark/slots.h"

/* The noted slots may take this part of the used heap, and always have room for so many. */
enum { SLOTS_PART = 100, FEWEST_SLOTS = 1 << 18 };

void rs_note_young_slot(rs_worker *worker, uint64_t slot, uint32_t label, uint16_t rank, uint32_t target) {
    rs_trail *trail = worker->mark->trail;
    size_t most = FEWEST_SLOTS + worker->mark->map.used_bytes / SLOTS_PART / sizeof(rs_edge);
    if (slot == RS_NO_SLOT || trail->young_slots.count >= most ||
        !rs_edges_add(&trail->young_slots, (rs_edge){slot, label, RS_EDGE_SLOT, rank, (uint16_t)target}))
        trail->unlogged[worker->region] = true;
}

void rs_follow_later(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label, uint16_t rank) {
    rs_mark *mark = worker->mark;
    const rs_heap_map *map = &mark->map;
    bool plausible = position < map->span && position % sizeof(uint64_t) == 0;
    bool in_use = plausible && rs_heap_map_holds(map, position, mark->heap->layout.smallest);
    /* Beside the application, the object may be newer than the map. */
    if (!in_use && !(plausible && mark->trail)) {
        rs_worker_invalid(worker);
        return;
    }
    uint32_t region = in_use ? map->regions[position >> map->bin_shift] : 0;
    if (mark->trail && (!region || (map->young[region] && !map->young[worker->region])))
        rs_note_young_slot(worker, slot, label, rank, region);
    if (region && (mark->trail || mark->pass != RS_PASS_SETS))
        rs_sums_add(&worker->references, region, 1);
    if (!region || mark->pass == RS_PASS_SETS || !rs_is_marked(map, position))
        rs_worker_note(worker, &worker->deferred,
                       (rs_edge){position, label, RS_EDGE_OBJECT, rank, (uint16_t)region});
}
