/* Setting a marking up, and the workers' book-keeping. The marker's loop is in marker.c. */
#include "mark/mark.h"

#include "hotspot/heap.h"
#include "os/clock.h"

enum { STEPS_A_LOOK = 2048, SMALLEST_STACK_CHUNK = 256 };

static size_t sums_bytes(size_t keys) {
    return (keys + 1) * (sizeof(uint64_t) + sizeof(uint32_t)) / RS_CACHE_LINE * RS_CACHE_LINE + RS_CACHE_LINE;
}

static rs_sums place_sums(char **memory, size_t keys) {
    rs_sums sums = {.sums = (uint64_t *)*memory,
                    .keys = (uint32_t *)(*memory + (keys + 1) * sizeof(uint64_t))};
    *memory += sums_bytes(keys);
    return sums;
}

static bool open_workers(rs_mark *mark, uint32_t count) {
    size_t targets = mark->references.keys;
    size_t classes = mark->classes.limit;
    mark->worker_bytes = count * (sizeof(rs_worker) + sums_bytes(targets) + 2 * sums_bytes(classes));
    mark->workers = rs_reserve(mark->worker_bytes);
    if (!mark->workers)
        return false;
    mark->worker_count = count;
    char *memory = (char *)(mark->workers + count);
    for (uint32_t i = 0; i < count; i++) {
        rs_worker *worker = &mark->workers[i];
        worker->mark = mark;
        worker->index = i;
        worker->stats = &mark->queues.own[i].stats;
        worker->bin = SIZE_MAX;
        worker->references = place_sums(&memory, targets);
        worker->bytes = place_sums(&memory, classes);
        worker->objects = place_sums(&memory, classes).sums;
    }
    return true;
}

bool rs_mark_open(rs_mark *mark, uint32_t workers, bool concurrent, size_t class_count) {
    const rs_heap_shape *shape = rs_heap_get_shape();
    mark->deadline_ns = UINT64_MAX;
    mark->doubtful = concurrent;
    if (concurrent) {
        mark->cache = rs_reserve(sizeof *mark->cache);
        if (!mark->cache)
            return false;
        mark->cache->base = shape->base;
        rs_cache_renew(mark->cache);
    }
    size_t packets = shape->capacity / RS_SLICE_SLOTS + RS_QUEUE_PACKETS;
    if (rs_heap_layout.chunk_sp_offset)
        packets += shape->capacity / SMALLEST_STACK_CHUNK;
    mark->loaded_count = class_count;
    mark->loaded = rs_reserve(class_count * sizeof *mark->loaded);
    return mark->loaded && rs_heap_map_open(&mark->map) &&
           rs_classes_open(&mark->classes, (uint32_t)class_count) &&
           rs_totals_open(&mark->references, shape->regions, shape->regions + 1) &&
           rs_totals_open(&mark->bytes, shape->regions, mark->classes.limit) &&
           rs_stack_open(&mark->frames, packets + RS_QUEUE_PACKETS) &&
           rs_queues_open(&mark->queues, workers, packets) && open_workers(mark, workers);
}

void rs_mark_close(rs_mark *mark) {
    rs_release(mark->loaded, mark->loaded_count * sizeof *mark->loaded);
    rs_release(mark->workers, mark->worker_bytes);
    rs_release(mark->cache, sizeof *mark->cache);
    rs_queues_close(&mark->queues);
    rs_stack_close(&mark->frames);
    rs_totals_close(&mark->bytes);
    rs_totals_close(&mark->references);
    rs_classes_close(&mark->classes);
    rs_heap_map_close(&mark->map);
    memset(mark, 0, sizeof *mark);
}

void rs_mark_end(rs_mark *mark, rs_ending ending) {
    rs_ending running = RS_MARK_RUNNING;
    atomic_compare_exchange_strong(&mark->ending, &running, ending);
}

void rs_worker_invalid(rs_worker *worker) {
    if (!atomic_load_explicit(&worker->mark->doubtful, memory_order_relaxed))
        rs_mark_end(worker->mark, RS_MARK_INVALID);
}

bool rs_worker_step(rs_worker *worker, uint32_t steps) {
    rs_mark *mark = worker->mark;
    worker->steps += steps;
    if (worker->steps >= STEPS_A_LOOK) {
        worker->steps = 0;
        if (atomic_load_explicit(mark->interrupt, memory_order_relaxed))
            rs_mark_end(mark, RS_MARK_INTERRUPTED);
        else if (rs_now_ns() > mark->deadline_ns)
            rs_mark_end(mark, RS_MARK_OUT_OF_TIME);
    }
    return rs_mark_running(mark);
}

static void flush_sums(rs_worker *worker, rs_totals *totals, rs_sums *sums) {
    if (sums->count &&
        !rs_totals_add(totals, worker->region - 1, sums->keys, sums->count, sums->sums, worker->stats))
        rs_mark_end(worker->mark, RS_MARK_OUT_OF_ROOM);
    sums->count = 0;
}

void rs_worker_flush(rs_worker *worker) {
    flush_sums(worker, &worker->mark->references, &worker->references);
    flush_sums(worker, &worker->mark->bytes, &worker->bytes);
}

void rs_worker_push(rs_worker *worker, uint64_t packet) {
    rs_queues *queues = &worker->mark->queues;
    if (!(worker->outside ? rs_queues_push_outside : rs_queues_push)(queues, worker->index, packet))
        rs_mark_end(worker->mark, RS_MARK_OUT_OF_ROOM);
}

void rs_worker_queue_bin(rs_worker *worker, size_t bin) {
    rs_heap_map *map = &worker->mark->map;
    bool *queued = &map->bins[bin].queued;
    if (!__atomic_load_n(queued, __ATOMIC_SEQ_CST) && !__atomic_exchange_n(queued, true, __ATOMIC_SEQ_CST))
        rs_worker_push(worker, rs_packet(RS_PACKET_BIN, (uint64_t)bin << map->bin_shift, 0));
}
