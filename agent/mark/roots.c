/* Where a marking begins. */
#include "mark/marks.h"

bool rs_mark_root(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    rs_heap_map *map = &worker->mark->map;
    uint64_t position = address - map->base;
    if (position >= map->span || position % sizeof(uint64_t))
        rs_worker_invalid(worker);
    else if (!rs_pair_at(map, position))
        rs_make_grey(worker, map, position);
    return rs_worker_step(worker, 4);
}

bool rs_mark_candidate(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    const rs_heap_map *map = &worker->mark->map;
    uint64_t position = address - map->base;
    uint64_t bytes = 0;
    bool fresh =
        position < map->span && map->regions[position >> map->bin_shift] && !rs_pair_at(map, position);
    return fresh && rs_worker_object_at(worker, position, &bytes) ? rs_mark_root(address, worker)
                                                                  : rs_worker_step(worker, 4);
}
