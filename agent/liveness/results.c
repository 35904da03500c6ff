#include "liveness/results.h"

#include "liveness/holders.h"
#include "liveness/matrix.h"
#include "liveness/summary.h"

/* What a marking's figures by region are about. */
typedef struct basis {
    uint32_t epochs[RS_MAX_REGIONS];
    bool used[RS_MAX_REGIONS];    /* at the time */
    int64_t live[RS_MAX_REGIONS]; /* as counted; 0 for holders */
    bool kept[RS_MAX_REGIONS];    /* its contents have not moved since */
} basis;

/* A result on its way to the agent's thread. It has either counts or holders. */
typedef struct parcel {
    basis basis;
    rs_scan scan;
    rs_held_samples *samples; /* with holders */
} parcel;

/* The exchanges publish the parcels. */
static parcel *_Atomic new_counts, *_Atomic new_holders;
static basis counts_basis, holders_basis;

static void free_parcel(parcel *gone) {
    if (!gone)
        return;
    rs_summary_free(&gone->scan);
    rs_holders_free(&gone->scan.holders);
    rs_held_samples_free(gone->samples);
    rs_release(gone, sizeof *gone);
}

static bool send(parcel *_Atomic *box, parcel *fresh, bool whole, const rs_marking *marking) {
    const rs_heap_map *map = &marking->mark.map;
    if (whole) {
        memcpy(fresh->basis.epochs, marking->epochs, sizeof fresh->basis.epochs);
        memset(fresh->basis.kept, true, sizeof fresh->basis.kept);
        for (size_t i = 0; i < map->used_bin_count; i++)
            fresh->basis.used[map->zones[map->bin_zones[map->used_bins[i]]].region] = true;
    }
    free_parcel(whole ? atomic_exchange(box, fresh) : fresh);
    return whole;
}

static bool take_counts(const rs_marking *marking) {
    parcel *fresh = rs_reserve(sizeof *fresh);
    return send(&new_counts, fresh, fresh && rs_summarise_marking(&fresh->scan, marking), marking);
}

static bool take_holders(const rs_marking *marking) {
    parcel *fresh = rs_reserve(sizeof *fresh);
    return send(&new_holders, fresh,
                fresh && rs_summarise_holders(&fresh->scan.holders, marking, &fresh->samples), marking);
}

const rs_marking_sink rs_results_sink = {take_counts, take_holders};

bool rs_results_take(rs_snapshot *snapshot) {
    rs_scan *scan = &snapshot->scan;
    parcel *holders = new_holders ? atomic_exchange(&new_holders, NULL) : NULL;
    parcel *counts = new_counts ? atomic_exchange(&new_counts, NULL) : NULL;
    if (counts) {
        counts->scan.revision = scan->revision + 1;
        counts->scan.number = scan->number + 1;
        counts->scan.plan = scan->plan;
        counts->scan.holders = scan->holders;
        rs_summary_free(scan);
        *scan = counts->scan;
        counts_basis = counts->basis;
        memcpy(counts_basis.live, scan->live, sizeof counts_basis.live);
    }
    if (holders) {
        holders->scan.holders.number = scan->holders.number + 1;
        rs_holders_free(&scan->holders);
        scan->holders = holders->scan.holders;
        scan->revision++;
        holders_basis = holders->basis;
        rs_sites_assign(snapshot, holders->samples);
        rs_held_samples_free(holders->samples);
    }
    rs_release(counts, sizeof *counts);
    rs_release(holders, sizeof *holders);
    return counts != NULL;
}

/* Returns whether a region was dropped. A survey's epochs can be newer than those of the last refresh. If a
 * pause keeps the table from catching up, what it lacks is most likely on the move again. */
static bool drop_moved(basis *of, const rs_heap *heap, bool stuck) {
    bool any = false;
    for (uint32_t i = 0; i < heap->count; i++) {
        int32_t newer = (int32_t)(heap->regions[i].epoch - of->epochs[i]);
        bool behind = newer < 0 || (of->used[i] && !heap->regions[i].used) ||
                      of->live[i] > (int64_t)heap->regions[i].used;
        if (of->kept[i] && (newer > 0 || (stuck && behind))) {
            of->kept[i] = false;
            any = true;
        }
    }
    return any;
}

/* A marking says nothing of a region that came into use after it. And the table of regions may be the older
 * of the two for a moment, so that a figure would stand beside other contents. */
static void show_live_bytes(rs_scan *scan, const rs_heap *heap) {
    for (uint32_t i = 0; i < heap->count; i++) {
        const rs_region *region = &heap->regions[i];
        bool same = region->epoch == counts_basis.epochs[i] && (counts_basis.used[i] || !region->used);
        scan->live[i] =
            same && (uint64_t)counts_basis.live[i] <= region->used ? counts_basis.live[i] : RS_UNKNOWN;
    }
}

static bool forget_classes(rs_scan *scan, uint32_t regions) {
    bool changed = false;
    for (uint32_t i = 0; i < regions; i++) {
        if (!counts_basis.kept[i] && scan->region_classes[i].top[0].bytes) {
            scan->region_classes[i] = (rs_region_classes){0};
            changed = true;
        }
    }
    uint32_t count = scan->humongous_count;
    scan->humongous_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (counts_basis.kept[scan->humongous[i].region])
            scan->humongous[scan->humongous_count++] = scan->humongous[i];
    }
    return changed;
}

static bool forget_holders_regions(rs_holders *holders, uint32_t regions) {
    uint64_t kept[RS_MAX_REGIONS / 64] = {0};
    for (uint32_t i = 0; i < regions; i++)
        kept[i / 64] |= (uint64_t)holders_basis.kept[i] << i % 64;
    bool changed = false;
    for (rs_holder *holder = holders->list; holder < holders->list + holders->count; holder++) {
        for (size_t i = 0; i < RS_COUNT(kept); i++) {
            changed |= (holder->regions[i] & ~kept[i]) != 0;
            holder->regions[i] &= kept[i];
        }
    }
    return changed;
}

void rs_results_expire(rs_snapshot *snapshot, bool read_since) {
    rs_scan *scan = &snapshot->scan;
    const rs_heap *heap = &snapshot->heap;
    bool stuck = read_since && heap->status & RS_STATUS_PAUSE;
    if (scan->number && drop_moved(&counts_basis, heap, stuck)) {
        scan->revision += forget_classes(scan, heap->count);
        scan->revision += rs_matrix_restrict(&scan->references, heap->count, counts_basis.kept);
    }
    if (scan->number)
        show_live_bytes(scan, heap);
    if (read_since && !stuck && heap->used_bytes < scan->most_live_bytes)
        scan->most_live_bytes = heap->used_bytes;
    if (scan->holders.number && drop_moved(&holders_basis, heap, stuck))
        scan->revision += forget_holders_regions(&scan->holders, heap->count);
}

void rs_results_clear(rs_snapshot *snapshot) {
    rs_scan *scan = &snapshot->scan;
    uint64_t revision = scan->revision;
    rs_sites_forget();
    free_parcel(atomic_exchange(&new_counts, NULL));
    free_parcel(atomic_exchange(&new_holders, NULL));
    rs_summary_free(scan);
    rs_holders_free(&scan->holders);
    memset(scan, 0, sizeof *scan);
    scan->revision = revision + 1;
    scan->references.reached_bytes = scan->plan.predicted_pause_ns = RS_UNKNOWN;
}
