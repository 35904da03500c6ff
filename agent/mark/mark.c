/* Setting a marking up, and starting its passes. The marker's loop is in marker.c. */
#include "mark/mark.h"

#include "mark/inspector.h"
#include "os/account.h"

enum { SUM_BYTES = sizeof(uint64_t) + sizeof(uint32_t) };

static size_t rounded(size_t bytes) {
    return (bytes + RS_LINE_ALIGNMENT - 1) / RS_LINE_ALIGNMENT * RS_LINE_ALIGNMENT;
}

static size_t sums_bytes(size_t keys) {
    return rounded((keys + 1) * SUM_BYTES);
}

static void *carve(char **memory, size_t bytes) {
    *memory += rounded(bytes);
    return *memory - rounded(bytes);
}

static rs_sums place_sums(char **memory, size_t keys) {
    uint64_t *sums = carve(memory, sums_bytes(keys));
    return (rs_sums){.sums = sums, .keys = (uint32_t *)(sums + keys + 1)};
}

/* The sums by cell and by path are paid for as those are made: see rs_labels_open. */
static bool open_workers(rs_mark *mark) {
    uint32_t count = mark->plan.workers;
    size_t keys = mark->plan.with_holders ? RS_MAX_CELLS : mark->classes.limit;
    size_t path_bytes = mark->plan.with_holders ? sizeof(rs_path_sums) * 2 * RS_MAX_PATHS : 0;
    size_t fixed = sums_bytes(mark->map.zone_limit) + rounded(mark->classes.limit);
    size_t paid = count * (fixed + sums_bytes(mark->classes.limit));
    if (!rs_account_take(paid))
        return false;
    mark->paid_bytes = paid;
    mark->sums_bytes = count * (fixed + sums_bytes(keys) + path_bytes);
    char *memory = mark->sums = rs_reserve_unpaid(mark->sums_bytes);
    mark->workers = memory ? rs_reserve(count * sizeof(rs_worker)) : NULL;
    for (uint32_t i = 0; mark->workers && i < count; i++) {
        rs_worker *worker = &mark->workers[i];
        worker->mark = mark;
        worker->index = i;
        worker->stats = &mark->queues.own[i].stats;
        worker->references = place_sums(&memory, mark->map.zone_limit);
        worker->sightings = carve(&memory, mark->classes.limit);
        worker->tallies = place_sums(&memory, keys);
        worker->paths = carve(&memory, path_bytes);
        if (mark->plan.concurrent && !(worker->cache = rs_cache_open(mark->heap)))
            return false;
    }
    return mark->workers != NULL;
}

static bool open_counts(rs_counts *counts, uint32_t zones, uint32_t keys) {
    return rs_totals_open(&counts->references, zones, zones, false) &&
           rs_totals_open(&counts->tallies, zones, keys, true);
}

static void close_counts(rs_counts *counts) {
    rs_totals_close(&counts->references);
    rs_totals_close(&counts->tallies);
}

/* An application's few thousand long queues fit; a million empty ones take no place. */
static bool open_watched(rs_mark *mark) {
    enum { LEAST_SLOTS = 8192, SLOTS_A_CLASS = 4 };
    mark->watched_limit = LEAST_SLOTS + SLOTS_A_CLASS * mark->heap->class_count;
    mark->watched = rs_reserve(mark->watched_limit * sizeof *mark->watched);
    return mark->watched != NULL;
}

bool rs_mark_open(rs_mark *mark, const rs_heap_description *heap, const rs_mark_plan *plan) {
    mark->heap = heap;
    mark->plan = *plan;
    mark->deadline_ns = UINT64_MAX;
    rs_arena_open(&mark->slices);
    if (plan->concurrent && !open_watched(mark))
        return false;
    /* A survey needs the traits of classes even without labels. */
    bool described = plan->with_holders || plan->concurrent;
    mark->units = rs_reserve(heap->unit_count * sizeof *mark->units);
    return mark->units && rs_heap_map_open(&mark->map, heap) && mark->map.span <= RS_POSITION_MASK + 1 &&
           (!described || rs_labels_open(&mark->labels, heap->class_count, plan->workers * SUM_BYTES,
                                         plan->workers * sizeof(rs_path_sums) * 2)) &&
           rs_classes_open(&mark->classes, heap, described ? &mark->labels.fields : NULL) &&
           open_counts(&mark->by_class, mark->map.zone_limit, mark->classes.limit) &&
           open_counts(&mark->by_cell, mark->map.zone_limit, RS_MAX_CELLS) &&
           rs_queues_open(&mark->queues, plan->workers) && open_workers(mark);
}

static void free_lists(rs_mark *mark) {
    for (rs_worker *worker = mark->workers; worker && worker < mark->workers + mark->plan.workers; worker++) {
        rs_edges_free(&worker->deferred);
        rs_edges_free(&worker->code);
        rs_index_clear(&worker->known_code);
        rs_edges_free(&worker->remembered);
        rs_edges_free(&worker->repeats);
        rs_edges_free(&worker->relabelled);
        worker->slices = NULL;
    }
    rs_edges_free(&mark->pending);
    rs_edges_free(&mark->code);
    mark->code_taken = 0;
    rs_arena_clear(&mark->slices);
}

void rs_mark_close(rs_mark *mark) {
    if (!mark->heap)
        return;
    free_lists(mark);
    for (uint32_t i = 0; mark->workers && i < mark->plan.workers; i++)
        rs_cache_close(mark->workers[i].cache);
    rs_release(mark->workers, mark->plan.workers * sizeof(rs_worker));
    rs_release_unpaid(mark->sums, mark->sums_bytes);
    rs_account_give(mark->paid_bytes);
    rs_release((void *)mark->units, mark->heap->unit_count * sizeof *mark->units);
    rs_release(mark->watched, mark->watched_limit * sizeof *mark->watched);
    rs_queues_close(&mark->queues);
    close_counts(&mark->by_class);
    close_counts(&mark->by_cell);
    rs_classes_close(&mark->classes);
    rs_labels_close(&mark->labels);
    rs_heap_map_close(&mark->map);
    memset(mark, 0, sizeof *mark);
}

static void forget_work(rs_mark *mark) {
    rs_ending starting_over = RS_MARK_STARTING_OVER;
    atomic_compare_exchange_strong(&mark->ending, &starting_over, RS_MARK_RUNNING);
    for (uint64_t packet = 0;
         !rs_queues_idle(&mark->queues) && (packet = rs_queues_acquire(&mark->queues, 0));) {
        if (rs_kind_of_packet(packet) == RS_PACKET_BIN)
            rs_heap_map_unqueue_bin(&mark->map, packet >> RS_PACKET_KIND_BITS);
        rs_queues_release(&mark->queues, 0);
    }
    for (rs_worker *worker = mark->workers; worker < mark->workers + mark->plan.workers; worker++) {
        RS_INVARIANT(!worker->own.held && !worker->tallies.count && !worker->references.count);
        worker->chunks = (rs_chunk_supply){0};
        worker->ready_head = worker->ready_tail = worker->found_count = 0;
        memset(worker->known, 0, sizeof worker->known);
        memset(worker->sightings, 0, mark->classes.count);
    }
    free_lists(mark);
    mark->watched_count = 0;
    mark->postponed_ranks = 0;
}

static void forget_marks(rs_mark *mark) {
    rs_heap_map *map = &mark->map;
    for (size_t i = 0; i < map->used_bin_count; i++)
        rs_heap_map_clear_bin(map, map->used_bins[i]);
    for (rs_zone *zone = map->zones; zone < map->zones + map->zone_count; zone++) {
        zone->remembered = zone->unremembered = zone->class_roots = zone->stale = false;
        zone->finalizable = 0;
    }
    for (uint32_t i = 0; i < mark->heap->unit_count; i++)
        atomic_store_explicit(&mark->units[i], 0, memory_order_relaxed);
    rs_arena_clear(&mark->labels.chunks);
}

static void forget_counts(rs_mark *mark) {
    rs_totals_clear(&mark->counts->references, mark->map.zone_count);
    rs_totals_clear(&mark->counts->tallies, mark->map.zone_count);
    for (uint32_t i = 0; mark->pass == RS_PASS_PATHS && i < mark->plan.workers; i++)
        memset(mark->workers[i].paths, 0, sizeof(rs_path_sums) * 2 * mark->labels.paths.count);
}

void rs_mark_begin(rs_mark *mark, rs_pass pass) {
    bool again = mark->counts != NULL;
    RS_INVARIANT(pass == RS_PASS_PLAIN || mark->plan.with_holders);
    mark->pass = pass;
    mark->counts = pass == RS_PASS_SETS ? &mark->by_cell : &mark->by_class;
    if (again) {
        forget_work(mark);
        forget_marks(mark);
        forget_counts(mark);
        rs_inspector_forget(mark, true);
    }
    mark->rank = RS_RANK_STRONG;
    mark->tolerant = mark->plan.concurrent;
    mark->sure_roots_taken = mark->guessed_roots_taken = false;
}

bool rs_mark_forget_labels(rs_mark *mark) {
    for (rs_worker *worker = mark->workers; worker < mark->workers + mark->plan.workers; worker++) {
        rs_discard(worker->paths, sizeof(rs_path_sums) * 2 * mark->labels.paths.count);
        memset(&worker->memo, 0, sizeof worker->memo);
    }
    return rs_labels_clear(&mark->labels);
}

uint64_t rs_mark_zone_bytes(const rs_mark *mark, const rs_counts *counts, uint32_t zone) {
    uint64_t bytes = 0;
    for (rs_total total = {0}; rs_totals_next(&counts->tallies, zone, &total);) {
        uint32_t id = counts == &mark->by_cell ? mark->labels.cells[total.key].class_id : total.key;
        bytes += id >= RS_FIRST_CLASS ? total.sum : 0;
    }
    return bytes;
}

uint64_t rs_mark_live_bytes(const rs_mark *mark, const rs_counts *counts) {
    uint64_t bytes = 0;
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++)
        bytes += mark->map.zones[zone].listed ? rs_mark_zone_bytes(mark, counts, zone) : 0;
    return bytes;
}
