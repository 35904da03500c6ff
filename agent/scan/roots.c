/* Where a marking begins. */
#include "scan/marks.h"

bool rs_mark_root(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    rs_terrain *terrain = &worker->mark->terrain;
    uint64_t position = address - terrain->base;
    if (position >= terrain->span || position % sizeof(uint64_t))
        rs_worker_invalid(worker);
    else if (!rs_pair_at(terrain, position))
        rs_make_grey(worker, terrain, position);
    return rs_worker_step(worker, 4);
}

bool rs_mark_candidate(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    const rs_terrain *terrain = &worker->mark->terrain;
    uint64_t position = address - terrain->base;
    uint64_t bytes = 0;
    bool fresh = position < terrain->span && terrain->regions[position >> terrain->bin_shift] &&
                 !rs_pair_at(terrain, position);
    return fresh && rs_worker_object_at(worker, position, &bytes) ? rs_mark_root(address, worker)
                                                                  : rs_worker_step(worker, 4);
}
