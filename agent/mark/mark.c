/* Setting a marking up, and starting its passes. The marker's loop is in marker.c. */
#include "mark/mark.h"

#include "mark/annex.h"

static size_t rounded(size_t bytes) {
    return (bytes + RS_LINE_ALIGNMENT - 1) / RS_LINE_ALIGNMENT * RS_LINE_ALIGNMENT;
}

static size_t sums_bytes(size_t keys) {
    return rounded((keys + 1) * (sizeof(uint64_t) + sizeof(uint32_t)));
}

static rs_sums place_sums(char **memory, size_t keys) {
    rs_sums sums = {.sums = (uint64_t *)*memory,
                    .keys = (uint32_t *)(*memory + (keys + 1) * sizeof(uint64_t))};
    *memory += sums_bytes(keys);
    return sums;
}

static bool open_workers(rs_mark *mark) {
    uint32_t count = mark->plan.workers;
    size_t targets = mark->by_class.references.keys;
    size_t keys = mark->plan.label_bytes ? RS_MAX_CELLS : mark->classes.limit;
    size_t path_bytes = mark->plan.label_bytes ? sizeof(rs_path_sums) * 2 * RS_MAX_PATHS : 0;
    mark->worker_bytes = count * (sizeof(rs_worker) + sums_bytes(targets) + sums_bytes(keys) + path_bytes);
    mark->workers = rs_reserve(mark->worker_bytes);
    if (!mark->workers)
        return false;
    char *memory = (char *)(mark->workers + count);
    for (uint32_t i = 0; i < count; i++) {
        rs_worker *worker = &mark->workers[i];
        worker->mark = mark;
        worker->index = i;
        worker->stats = &mark->queues.own[i].stats;
        worker->references = place_sums(&memory, targets);
        worker->tallies = place_sums(&memory, keys);
        worker->paths = (rs_path_sums *)memory;
        memory += path_bytes;
    }
    return true;
}

static bool open_counts(rs_counts *counts, uint32_t regions, uint32_t keys) {
    return rs_totals_open(&counts->references, regions, regions + 1, false) &&
           rs_totals_open(&counts->tallies, regions, keys, true);
}

static void close_counts(rs_counts *counts) {
    rs_totals_close(&counts->references);
    rs_totals_close(&counts->tallies);
}

bool rs_mark_open(rs_mark *mark, const rs_heap_description *heap, const rs_mark_plan *plan) {
    mark->heap = heap;
    mark->plan = *plan;
    mark->deadline_ns = UINT64_MAX;
    rs_arena_open(&mark->slices, SIZE_MAX);
    if (plan->concurrent) {
        mark->cache = rs_reserve(sizeof *mark->cache);
        mark->trail = rs_reserve(sizeof *mark->trail);
        if (!mark->cache || !mark->trail)
            return false;
        mark->cache->heap = heap;
        rs_cache_renew(mark->cache);
    }
    /* A survey needs the traits of classes even without labels. */
    bool described = plan->label_bytes || plan->concurrent;
    mark->units = rs_reserve(heap->unit_count * sizeof *mark->units);
    return mark->units && rs_heap_map_open(&mark->map, heap) && mark->map.span <= RS_POSITION_MASK + 1 &&
           (!described || rs_labels_open(&mark->labels, heap->class_count, plan->label_bytes)) &&
           rs_classes_open(&mark->classes, heap, described ? &mark->labels.fields : NULL) &&
           rs_annexes_open(mark) && open_counts(&mark->by_class, heap->regions, mark->classes.limit) &&
           open_counts(&mark->by_cell, heap->regions, RS_MAX_CELLS) &&
           rs_queues_open(&mark->queues, plan->workers) && open_workers(mark);
}

static void free_edges(rs_mark *mark) {
    for (uint32_t i = 0; mark->workers && i < mark->plan.workers; i++) {
        rs_edges_free(&mark->workers[i].deferred);
        rs_edges_free(&mark->workers[i].code);
        rs_index_clear(&mark->workers[i].known_code);
        rs_edges_free(&mark->workers[i].repeats);
        rs_edges_free(&mark->workers[i].relabelled);
    }
    if (mark->trail) {
        rs_edges_free(&mark->trail->young_slots);
        rs_edges_free(&mark->trail->queue_slots);
        memset(mark->trail, 0, sizeof *mark->trail);
    }
    rs_edges_free(&mark->pending);
    rs_edges_free(&mark->code);
    mark->code_taken = 0;
}

void rs_mark_close(rs_mark *mark) {
    if (!mark->heap)
        return;
    free_edges(mark);
    rs_release(mark->workers, mark->worker_bytes);
    rs_release(mark->cache, sizeof *mark->cache);
    rs_release(mark->trail, sizeof *mark->trail);
    rs_release((void *)mark->units, mark->heap->unit_count * sizeof *mark->units);
    rs_arena_clear(&mark->slices);
    rs_queues_close(&mark->queues);
    close_counts(&mark->by_class);
    close_counts(&mark->by_cell);
    rs_annexes_close(mark);
    rs_classes_close(&mark->classes);
    rs_labels_close(&mark->labels);
    rs_heap_map_close(&mark->map);
    memset(mark, 0, sizeof *mark);
}

static void forget_marks(rs_mark *mark) {
    rs_ending starting_over = RS_MARK_STARTING_OVER;
    atomic_compare_exchange_strong(&mark->ending, &starting_over, RS_MARK_RUNNING);
    for (uint64_t packet = 0;
         !rs_queues_idle(&mark->queues) && (packet = rs_queues_acquire(&mark->queues, 0));) {
        if (packet % 4 == RS_PACKET_BIN)
            rs_heap_map_unqueue_bin(&mark->map, packet >> 2);
        rs_queues_release(&mark->queues, 0);
    }
    for (size_t i = 0; i < mark->map.used_bin_count; i++)
        rs_heap_map_clear_bin(&mark->map, mark->map.used_bins[i]);
    for (uint32_t i = 0; i < mark->heap->unit_count; i++)
        atomic_store_explicit(&mark->units[i], 0, memory_order_relaxed);
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        mark->workers[i].chunks = (rs_chunk_supply){0};
    rs_arena_clear(&mark->labels.chunks);
    rs_arena_clear(&mark->slices);
    free_edges(mark);
}

static void forget_counts(rs_mark *mark) {
    for (uint32_t region = 0; region < mark->heap->regions; region++) {
        rs_totals_clear_row(&mark->counts->references, region);
        rs_totals_clear_row(&mark->counts->tallies, region);
    }
    for (size_t i = 0; i < mark->map.used_bin_count; i++)
        mark->map.bins[mark->map.used_bins[i]].object_bytes = 0;
    for (uint32_t i = 0; mark->pass == RS_PASS_PATHS && i < mark->plan.workers; i++)
        memset(mark->workers[i].paths, 0, sizeof(rs_path_sums) * 2 * mark->labels.paths.count);
}

void rs_mark_begin(rs_mark *mark, rs_pass pass) {
    if (mark->counts)
        forget_marks(mark);
    if (mark->counts && pass == mark->pass)
        forget_counts(mark);
    mark->pass = pass;
    mark->counts = pass == RS_PASS_SETS ? &mark->by_cell : &mark->by_class;
    mark->rank = RS_RANK_STRONG;
    mark->tolerant = mark->plan.concurrent;
    mark->sure_roots_taken = mark->guessed_roots_taken = false;
}

uint64_t rs_mark_bytes(const rs_mark *mark) {
    uint64_t heap_bytes = (uint64_t)mark->map.used_bin_count << mark->map.bin_shift;
    uint64_t card_words = mark->map.used_bin_count * rs_bin_cards(&mark->map) * sizeof(uint64_t);
    uint64_t annex_bytes = mark->map.annexes ? card_words + mark->annexes.taken + mark->class_words : 0;
    uint64_t bytes = rs_heap_map_cost(heap_bytes) + annex_bytes + rs_classes_bytes(&mark->classes) +
                     mark->by_class.tallies.arena.taken + mark->by_cell.tallies.arena.taken +
                     mark->slices.taken + mark->pending.capacity * sizeof(rs_edge);
    if (!mark->plan.label_bytes)
        return bytes + mark->plan.workers * offsetof(rs_worker, memo);
    return bytes + card_words + rs_labels_bytes(&mark->labels) +
           mark->plan.workers * (sizeof(rs_worker) + sizeof(rs_path_sums) * 2 * mark->labels.paths.count);
}

uint64_t rs_mark_region_bytes(const rs_mark *mark, const rs_counts *counts, uint32_t region) {
    uint64_t bytes = 0;
    for (rs_total total = {0}; rs_totals_next(&counts->tallies, region, &total);) {
        uint32_t id = counts == &mark->by_cell ? mark->labels.cells[total.key].class_id : total.key;
        bytes += id >= RS_FIRST_CLASS ? total.sum : 0;
    }
    return bytes;
}

uint64_t rs_mark_live_bytes(const rs_mark *mark, const rs_counts *counts) {
    uint64_t bytes = 0;
    for (uint32_t region = 0; region < mark->heap->regions; region++)
        bytes += rs_mark_region_bytes(mark, counts, region);
    return bytes;
}
