/* Objects that are too large for one packet, or for one region. */
#include "mark/mark.h"

void rs_split(rs_worker *worker, rs_packet_kind kind, uint64_t start, uint64_t end, uint64_t slot_size) {
    rs_mark *mark = worker->mark;
    bool later = kind == RS_PACKET_FRAMES && !atomic_load_explicit(&mark->doubtful, memory_order_relaxed);
    while (start < end) {
        uint64_t stop = start + RS_SLICE_SLOTS * slot_size < end ? start + RS_SLICE_SLOTS * slot_size : end;
        stop = stop < rs_bin_end(&mark->map, start) ? stop : rs_bin_end(&mark->map, start);
        uint64_t packet = rs_packet(kind, start, (stop - start) / slot_size);
        if (!later)
            rs_worker_push(worker, packet);
        else if (!rs_stack_add(&mark->frames, packet))
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
        start = stop;
    }
}

void rs_count_large(rs_worker *worker, uint64_t position, uint64_t bytes, uint32_t id) {
    rs_heap_map *map = &worker->mark->map;
    rs_bin *bin = &map->bins[position >> map->bin_shift];
    if (bin->humongous_start && position >> map->bin_shift << map->bin_shift == position) {
        bin->class_id = id;
        bin->object_bytes = bytes;
    }
    for (uint64_t at = position; at < position + bytes; at = rs_bin_end(map, at)) {
        rs_worker_enter(worker, at);
        rs_sums_add(&worker->bytes, id,
                    (rs_bin_end(map, at) < position + bytes ? rs_bin_end(map, at) : position + bytes) - at);
    }
    rs_worker_enter(worker, position);
}
