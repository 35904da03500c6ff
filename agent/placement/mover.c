#include "placement/mover.h"

#include "advice/cost.h"
#include "advice/demand.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/pages.h"
#include "placement/locator.h"

#include <errno.h>
#include <stdlib.h>

#define BYTES_PER_SECOND (UINT64_C(128) << 20)
/* Unused rate is saved up for no longer than this, which also bounds the time that one call takes. */
#define BURST_NS (250 * RS_MS)
/* Each bound range is a mapping, and a process may have some 65,000. */
#define MOST_STRIPES 8192
#define CHUNK_BYTES ((uintptr_t)2 << 20)
#define CHUNK_PAGES (CHUNK_BYTES / RS_PAGE)

typedef struct range {
    uintptr_t start, end;
} range;

/* The cells of Serial and Parallel need not start on a page. */
static range pages_of(uintptr_t start, const rs_heap *heap) {
    uintptr_t mask = rs_page_size() - 1;
    return (range){(start + mask) & ~mask, (start + heap->region_bytes) & ~mask};
}

static int hottest_last(const void *a, const void *b) {
    uint32_t left = ((const rs_move *)a)->samples;
    uint32_t right = ((const rs_move *)b)->samples;
    return (left > right) - (left < right);
}

bool rs_mover_take(rs_mover *mover, rs_placement *placement) {
    const rs_demand *demand = &placement->demand;
    uint32_t count = 0;
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        const rs_region *entry = &demand->heap->regions[region];
        uint8_t place = placement->plan[region];
        /* A small region lies on one node even when it has been spread. */
        bool spread =
            place == RS_SPREAD && mover->bound_starts[region] && mover->bound_places[region] == place;
        if (entry->start && !spread && rs_plan_moves(demand, region, place))
            mover->moves[count++] = (rs_move){demand->totals[region], entry->epoch, (uint16_t)region, place};
    }
    qsort(mover->moves, count, sizeof mover->moves[0], hottest_last);
    mover->offset = 0;
    placement->applied.regions_pending = count;
    return count > 0;
}

/* A whole number of huge pages, each of which is as much as one page of page table maps. */
static uint64_t stripe_bytes(const rs_heap *heap) {
    uint64_t huge_page = rs_page_size() * (rs_page_size() / sizeof(uint64_t));
    return (heap->count * heap->region_bytes / MOST_STRIPES / huge_page + 1) * huge_page;
}

/* Moves at most one chunk, and counts where the pages are afterwards. Spreading deals out
 * stripes: the kernel's own interleaving moves nothing, and the pages of a huge one cannot part. */
static bool move_chunk(rs_placement *placement, range chunk, uint8_t place) {
    const rs_topology *topology = placement->topology;
    uintptr_t addresses[CHUNK_PAGES];
    int found[CHUNK_PAGES];
    size_t count = (chunk.end - chunk.start) / rs_page_size();
    for (size_t i = 0; i < count; i++)
        addresses[i] = chunk.start + i * rs_page_size();
    if (place == RS_SPREAD) {
        uint64_t stripe = stripe_bytes(placement->demand.heap);
        place = topology->homes[chunk.start / stripe % topology->home_count];
    }
    int target = topology->nodes[place].id;
    if (!rs_pages_prefer(chunk.start, count * rs_page_size(), target) ||
        !rs_pages_locate(addresses, count, found)) {
        placement->applied.pages_failed += count;
        return errno != EPERM && errno != ENOSYS && errno != EACCES;
    }
    for (size_t i = 0; i < count; i++) {
        placement->applied.pages_placed += found[i] == target;
        placement->applied.pages_failed += found[i] >= 0 && found[i] != target;
    }
    return true;
}

/* Marks a region as ours. A range that the JVM or the application gave a policy is left to them. */
static bool claim(rs_mover *mover, rs_applied *applied, const rs_move *move, uintptr_t start) {
    if (!mover->bound_starts[move->region]) {
        rs_memory_policy policy = RS_MEMORY_OTHER;
        rs_ids nodes;
        if (rs_pages_policy(start + rs_page_size() - 1, &policy, &nodes) && policy != RS_MEMORY_DEFAULT)
            return false;
        mover->bound_starts[move->region] = start;
        applied->regions_bound++;
    }
    mover->bound_places[move->region] = move->place;
    return mover->bound_starts[move->region] == start;
}

bool rs_mover_work(rs_mover *mover, rs_placement *placement, uint8_t *pages, uint64_t now_ns) {
    const rs_heap *heap = placement->demand.heap;
    rs_applied *applied = &placement->applied;
    if (mover->paid_ns + BURST_NS < now_ns)
        mover->paid_ns = now_ns - BURST_NS;
    while (applied->regions_pending && mover->paid_ns < now_ns) {
        const rs_move *move = &mover->moves[applied->regions_pending - 1];
        const rs_region *region = &heap->regions[move->region];
        range whole = pages_of(region->start, heap);
        range chunk = {whole.start + mover->offset, whole.end};
        if (region->epoch == move->epoch && chunk.start < chunk.end &&
            claim(mover, applied, move, region->start)) {
            uintptr_t boundary = (chunk.start / CHUNK_BYTES + 1) * CHUNK_BYTES;
            chunk.end = boundary < whole.end ? boundary : whole.end;
            mover->offset = chunk.end - whole.start;
            mover->paid_ns += (chunk.end - chunk.start) * RS_SECOND / BYTES_PER_SECOND;
            if (!move_chunk(placement, chunk, move->place))
                return false;
        }
        if (chunk.end == whole.end) {
            rs_locate_region(&placement->demand, pages, move->region);
            mover->offset = 0;
            applied->regions_pending--;
        }
    }
    return true;
}

void rs_mover_release(rs_mover *mover, rs_applied *applied, const rs_heap *heap, bool all) {
    if (all)
        applied->regions_pending = 0;
    for (uint32_t region = 0; applied->regions_bound && region < heap->count; region++) {
        uintptr_t start = mover->bound_starts[region];
        const rs_region *entry = &heap->regions[region];
        if (!start || (!all && rs_region_placeable(entry) && entry->start == start))
            continue;
        range whole = pages_of(start, heap);
        rs_pages_unbind(whole.start, whole.end - whole.start);
        mover->bound_starts[region] = 0;
        applied->regions_bound--;
    }
}
