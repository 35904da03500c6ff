#include "liveness/summary.h"

#include "liveness/class_names.h"
#include "liveness/loaders.h"
#include "liveness/matrix.h"
#include "os/account.h"
#include "text/largest.h"

#include <stdlib.h>

/* The class table has the largest, and those that a region or a humongous object names. */
enum { LARGEST_CLASSES = 1000 };

typedef struct class_sum {
    uint64_t bytes, objects;
    uint64_t in_region; /* of the region at hand */
    uint32_t id;
    uint32_t place; /* 1 + that in the class table, or before it is made whether it is to have one */
} class_sum;

typedef struct summary {
    const rs_mark *mark;
    rs_scan *scan;
    rs_class_names names;
    class_sum *sums; /* by the id that stands for a name */
} summary;

static void add_special(rs_scan *scan, const rs_total *total) {
    if (total->key == RS_SUM_SOFT) {
        scan->soft_bytes += total->sum;
    } else if (total->key == RS_SUM_GUESSED) {
        scan->doubtful_bytes += total->sum;
    } else if (total->key == RS_SUM_FINALIZING) {
        scan->finalizable.bytes += total->sum;
    }
}

static bool fills_more(const void *item, const void *other) {
    return ((const rs_region_class *)item)->bytes > ((const rs_region_class *)other)->bytes;
}

static void sum_zone(summary *state, uint32_t zone) {
    rs_scan *scan = state->scan;
    uint32_t region = state->mark->map.zones[zone].region;
    scan->finalizable.objects += state->mark->map.zones[zone].finalizable;
    for (rs_total total = {0}; rs_totals_next(&state->mark->by_class.tallies, zone, &total);) {
        if (total.key < RS_FIRST_CLASS) {
            add_special(scan, &total);
            continue;
        }
        class_sum *sum = &state->sums[rs_class_by_name(&state->names, total.key)];
        sum->bytes += total.sum;
        sum->in_region += total.sum;
        sum->objects += total.objects;
        scan->live[region] += (int64_t)total.sum;
        scan->live_bytes += total.sum;
        scan->objects += total.objects;
    }
}

static void sum_region(summary *state, uint32_t region) {
    const rs_heap_map *map = &state->mark->map;
    rs_scan *scan = state->scan;
    for (uint32_t zone = map->first_zones[region]; zone; zone = map->zones[zone].next)
        sum_zone(state, zone);
    uint32_t count = 0;
    for (uint32_t zone = map->first_zones[region]; zone; zone = map->zones[zone].next) {
        for (rs_total total = {0}; rs_totals_next(&state->mark->by_class.tallies, zone, &total);) {
            rs_region_class part = {state->names.first[total.key], 0};
            part.bytes = state->sums[part.class_index].in_region;
            state->sums[part.class_index].in_region = 0;
            if (part.bytes)
                rs_keep_largest(scan->region_classes[region].top, &count, RS_REGION_CLASSES, &part,
                                sizeof part, fills_more);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        state->sums[scan->region_classes[region].top[i].class_index].place = true;
}

static bool list_humongous(summary *state) {
    const rs_heap_map *map = &state->mark->map;
    rs_scan *scan = state->scan;
    size_t count = 0;
    for (size_t i = 0; i < map->used_bin_count; i++)
        count += map->bins[map->used_bins[i]].object_bytes != 0;
    scan->humongous = calloc(count + 1, sizeof *scan->humongous);
    uint64_t unit = UINT64_C(1) << map->heap->unit_shift;
    for (size_t i = 0; scan->humongous && i < map->used_bin_count; i++) {
        const rs_bin *bin = &map->bins[map->used_bins[i]];
        if (!bin->object_bytes)
            continue;
        uint32_t id = rs_class_by_name(&state->names, bin->class_id);
        state->sums[id].place = true;
        scan->humongous[scan->humongous_count++] =
            (rs_humongous){map->zones[map->bin_zones[map->used_bins[i]]].region, id, bin->object_bytes,
                           -bin->object_bytes % unit};
    }
    return scan->humongous != NULL;
}

static int by_falling_bytes(const void *left, const void *right) {
    const class_sum *a = left;
    const class_sum *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : (a->id > b->id) - (a->id < b->id);
}

/* The second half of sums is room for them in order of size. */
static bool list_classes(summary *state) {
    rs_scan *scan = state->scan;
    class_sum *sorted = state->sums + state->mark->classes.count;
    size_t count = 0;
    size_t most = LARGEST_CLASSES;
    for (uint32_t id = RS_FIRST_CLASS; id < state->mark->classes.count; id++) {
        state->sums[id].id = id;
        most += state->sums[id].place;
        if (state->sums[id].bytes)
            sorted[count++] = state->sums[id];
    }
    qsort(sorted, count, sizeof *sorted, by_falling_bytes);
    scan->classes = calloc((count < most ? count : most) + 1, sizeof *scan->classes);
    for (size_t i = 0; scan->classes && i < count; i++) {
        if (i >= LARGEST_CLASSES && !sorted[i].place)
            continue;
        rs_class_total *total = &scan->classes[scan->class_count];
        *total = (rs_class_total){.objects = sorted[i].objects,
                                  .bytes = sorted[i].bytes,
                                  .loaders = state->names.copies[sorted[i].id]};
        rs_name_class(state->mark, sorted[i].id, total->name);
        state->sums[sorted[i].id].place = ++scan->class_count;
    }
    return scan->classes != NULL;
}

static void point_into_class_table(const summary *state) {
    rs_scan *scan = state->scan;
    for (uint32_t i = 0; i < state->mark->heap->regions; i++) {
        rs_region_class *top = scan->region_classes[i].top;
        for (int k = 0; k < RS_REGION_CLASSES && top[k].bytes; k++)
            top[k].class_index = state->sums[top[k].class_index].place - 1;
    }
    for (uint32_t i = 0; i < scan->humongous_count; i++)
        scan->humongous[i].class_index = state->sums[scan->humongous[i].class_index].place - 1;
}

static void describe(rs_scan *scan, const rs_marking *marking) {
    const rs_mark *mark = &marking->mark;
    bool surveyed = mark->plan.concurrent;
    scan->quality = marking->quality;
    scan->timestamp_ms = scan->references.timestamp_ms = marking->timestamp_ms;
    scan->references.quality = surveyed ? RS_SAMPLED : marking->quality;
    scan->references.reached_bytes = surveyed ? (int64_t)scan->live_bytes : RS_UNKNOWN;
    scan->references.used_bytes = mark->map.used_bytes;
    scan->time_ns = marking->time_ns;
    scan->most_live_bytes = scan->live_bytes;
    scan->memory_bytes =
        rs_account_held() > marking->others_bytes ? rs_account_held() - marking->others_bytes : 0;
    scan->worker_count = surveyed ? 0 : mark->plan.workers;
    for (uint32_t i = 0; i < scan->worker_count; i++)
        scan->workers[i] = *mark->workers[i].stats;
    rs_majority most = {0};
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        most = mark->workers[i].finalizable.lead >= most.lead && mark->workers[i].finalizable.class_id
                   ? mark->workers[i].finalizable
                   : most;
    if (scan->finalizable.objects && most.class_id)
        rs_name_class(mark, most.class_id, scan->finalizable.class_name);
}

bool rs_summarise_marking(rs_scan *scan, const rs_marking *marking) {
    const rs_mark *mark = &marking->mark;
    size_t sums_bytes = 2 * sizeof(class_sum) * mark->classes.count;
    summary state = {.mark = mark, .scan = scan, .sums = rs_reserve(sums_bytes)};
    scan->region_classes = calloc(mark->heap->regions, sizeof *scan->region_classes);
    bool whole = rs_class_names_open(&state.names, mark) && state.sums && scan->region_classes;
    for (uint32_t i = 0; whole && i < mark->heap->regions; i++)
        sum_region(&state, i);
    whole = whole && list_humongous(&state) && list_classes(&state) &&
            rs_matrix_build(&scan->references, &mark->by_class.references, &mark->map) &&
            rs_find_repeated_loaders(mark, &scan->repeated_loaders);
    if (whole) {
        point_into_class_table(&state);
        describe(scan, marking);
    }
    rs_class_names_close(&state.names);
    rs_release(state.sums, sums_bytes);
    return whole;
}

void rs_summary_free(rs_scan *scan) {
    rs_matrix_free(&scan->references);
    free(scan->classes);
    free(scan->region_classes);
    free(scan->humongous);
}
