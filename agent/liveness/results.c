#include "liveness/results.h"

#include "hotspot/heap.h"
#include "hotspot/objects.h"
#include "liveness/matrix.h"

#include <stdlib.h>

/* The class table has the largest, and those that a region or a humongous object names. */
enum { LARGEST_CLASSES = 1000 };

typedef struct ranked {
    uint64_t bytes;
    uint32_t id;
} ranked;

static rs_basis scan_basis;
static rs_basis matrix_basis;
static bool used_at_scan[RS_MAX_REGIONS];

void rs_basis_take(rs_basis *basis) {
    for (uint32_t i = 0; i < rs_heap_get_shape()->regions; i++) {
        basis->epochs[i] = rs_heap_epoch((int)i);
        basis->kept[i] = true;
    }
}

static int by_falling_bytes(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : (a->id > b->id) - (a->id < b->id);
}

static void rank_in_region(rs_region_classes *classes, uint32_t id, uint64_t bytes) {
    int at = RS_REGION_CLASSES;
    for (; at > 0 && classes->top[at - 1].bytes < bytes; at--) {
        if (at < RS_REGION_CLASSES)
            classes->top[at] = classes->top[at - 1];
    }
    if (at < RS_REGION_CLASSES) {
        classes->top[at].class_index = id;
        classes->top[at].bytes = bytes;
    }
}

static uint64_t sum_region(const rs_totals_row *row, rs_region_classes *classes, ranked *totals) {
    uint64_t live = 0;
    for (uint32_t i = 0; i < row->capacity; i++) {
        uint64_t bytes = rs_entry_sum(row->entries[i]);
        live += bytes;
        totals[rs_entry_key(row->entries[i])].bytes += bytes;
        rank_in_region(classes, rs_entry_key(row->entries[i]), bytes);
    }
    return live;
}

static bool list_humongous(rs_scan *scan, const rs_heap_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->used_bin_count; i++)
        count += map->bins[map->used_bins[i]].object_bytes != 0;
    scan->humongous = calloc(count + 1, sizeof *scan->humongous);
    uint64_t unit = UINT64_C(1) << rs_heap_get_shape()->unit_shift;
    for (size_t i = 0; scan->humongous && i < map->used_bin_count; i++) {
        const rs_bin *bin = &map->bins[map->used_bins[i]];
        if (bin->object_bytes)
            scan->humongous[scan->humongous_count++] =
                (rs_humongous){map->regions[map->used_bins[i]] - 1U, bin->class_id, bin->object_bytes,
                               -bin->object_bytes % unit};
    }
    return scan->humongous != NULL;
}

/* Calls visit on each place where a result names a class. */
static void each_mention(rs_scan *scan, uint32_t regions, uint32_t *places,
                         void (*visit)(uint32_t *, uint32_t *)) {
    for (uint32_t i = 0; i < regions; i++) {
        for (int k = 0; k < RS_REGION_CLASSES && scan->region_classes[i].top[k].bytes; k++)
            visit(&scan->region_classes[i].top[k].class_index, places);
    }
    for (uint32_t i = 0; i < scan->humongous_count; i++)
        visit(&scan->humongous[i].class_index, places);
}

static void want_class(uint32_t *id, uint32_t *places) { // NOLINT(readability-non-const-parameter): a visitor
    places[*id] = 1;
}

static void id_to_place(uint32_t *id,
                        uint32_t *places) { // NOLINT(readability-non-const-parameter): a visitor
    *id = places[*id];
}

static bool list_classes(rs_scan *scan, const rs_mark *mark, ranked *totals, const uint64_t *objects) {
    uint32_t count = mark->classes.count;
    uint32_t *places = calloc(count + 1, sizeof *places);
    if (!places)
        return false;
    for (uint32_t id = 0; id < count; id++)
        totals[id].id = id;
    qsort(totals, count, sizeof *totals, by_falling_bytes);
    each_mention(scan, mark->bytes.regions, places, want_class);
    size_t listed = 0;
    for (uint32_t i = 0; i < count && totals[i].bytes; i++)
        listed += places[totals[i].id] |= i < LARGEST_CLASSES;
    scan->classes = calloc(listed + 1, sizeof *scan->classes);
    for (uint32_t i = 0; scan->classes && scan->class_count < listed; i++) {
        uint32_t id = totals[i].id;
        if (!places[id])
            continue;
        places[id] = scan->class_count++;
        rs_class_total *total = &scan->classes[places[id]];
        total->objects = objects[id];
        total->bytes = totals[i].bytes;
        if (!rs_klass_name(mark->classes.klasses[id], total->name, sizeof total->name))
            (void)snprintf(total->name, sizeof total->name, "(unloaded)");
    }
    each_mention(scan, mark->bytes.regions, places, id_to_place);
    free(places);
    return scan->classes != NULL;
}

static void free_scan(rs_scan *scan) {
    rs_matrix_free(&scan->references);
    free(scan->classes);
    free(scan->region_classes);
    free(scan->humongous);
}

static bool summarise(rs_scan *scan, const rs_mark *mark, const uint64_t *objects, const rs_basis *basis) {
    ranked *totals = calloc(mark->classes.count + 1, sizeof *totals);
    scan->region_classes = calloc(mark->bytes.regions, sizeof *scan->region_classes);
    bool whole = totals && scan->region_classes;
    for (uint32_t i = 0; whole && i < mark->bytes.regions; i++)
        scan->live_bytes += sum_region(&mark->bytes.rows[i], &scan->region_classes[i], totals);
    whole = whole && list_humongous(scan, &mark->map) && list_classes(scan, mark, totals, objects) &&
            rs_matrix_build(&scan->references, &mark->references, basis->kept);
    free(totals);
    return whole;
}

bool rs_results_of_scan(rs_snapshot *snapshot, const rs_mark *mark, const uint64_t *objects,
                        const rs_basis *basis) {
    rs_scan *scan = &snapshot->scan;
    rs_scan fresh = {.revision = scan->revision + 1,
                     .plan = scan->plan,
                     .number = scan->number + 1,
                     .references = {.reached_bytes = RS_UNKNOWN, .used_bytes = mark->map.used_bytes}};
    if (!summarise(&fresh, mark, objects, basis)) {
        free_scan(&fresh);
        return false;
    }
    free_scan(scan);
    *scan = fresh;
    scan_basis = matrix_basis = *basis;
    memset(used_at_scan, 0, sizeof used_at_scan);
    for (size_t i = 0; i < mark->map.used_bin_count; i++)
        used_at_scan[mark->map.regions[mark->map.used_bins[i]] - 1] = true;
    for (uint32_t i = 0; i < snapshot->heap.count; i++) {
        scan->live[i] = (int64_t)rs_totals_sum(&mark->bytes, i);
    }
    rs_results_expire(snapshot);
    return true;
}

void rs_results_of_survey(rs_snapshot *snapshot, rs_references *matrix, const rs_basis *basis) {
    rs_matrix_free(&snapshot->scan.references);
    snapshot->scan.references = *matrix;
    *matrix = (rs_references){0};
    matrix_basis = *basis;
    snapshot->scan.revision++;
    rs_results_expire(snapshot);
}

/* Returns whether a region was dropped. */
static bool drop_moved(rs_basis *basis, const rs_heap *heap) {
    bool any = false;
    for (uint32_t i = 0; i < heap->count; i++) {
        if (basis->kept[i] && basis->epochs[i] != heap->regions[i].epoch) {
            basis->kept[i] = false;
            any = true;
        }
    }
    return any;
}

/* The scan says nothing of a region that came into use after it. */
static void forget_newly_used(rs_scan *scan, const rs_heap *heap) {
    for (uint32_t i = 0; i < heap->count; i++) {
        if ((heap->regions[i].used && !used_at_scan[i]) || heap->regions[i].epoch != scan_basis.epochs[i])
            scan->live[i] = RS_UNKNOWN;
    }
}

static bool forget_classes(rs_scan *scan, uint32_t regions) {
    bool changed = false;
    for (uint32_t i = 0; i < regions; i++) {
        if (!scan_basis.kept[i] && scan->region_classes[i].top[0].bytes) {
            scan->region_classes[i] = (rs_region_classes){0};
            changed = true;
        }
    }
    uint32_t count = scan->humongous_count;
    scan->humongous_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (scan_basis.kept[scan->humongous[i].region])
            scan->humongous[scan->humongous_count++] = scan->humongous[i];
    }
    return changed;
}

void rs_results_expire(rs_snapshot *snapshot) {
    rs_scan *scan = &snapshot->scan;
    rs_heap *heap = &snapshot->heap;
    if (scan->number)
        forget_newly_used(scan, heap);
    if (scan->number && drop_moved(&scan_basis, heap))
        scan->revision += forget_classes(scan, heap->count);
    if (scan->references.row_start && drop_moved(&matrix_basis, heap))
        scan->revision += rs_matrix_restrict(&scan->references, heap->count, matrix_basis.kept);
}

void rs_results_clear(rs_snapshot *snapshot) {
    free_scan(&snapshot->scan);
    snapshot->scan = (rs_scan){.revision = snapshot->scan.revision + 1,
                               .references.reached_bytes = RS_UNKNOWN,
                               .plan.predicted_pause_ns = RS_UNKNOWN};
}
