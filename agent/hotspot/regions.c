#include "hotspot/regions.h"

#include "hotspot/collector.h"
#include "os/clock.h"

/* How long a region counts as recently allocated in, and how long a table outlasts a pause. */
#define RECENT_NS RS_SECOND
#define STALE_NS RS_SECOND

typedef struct cell {
    uint64_t start;
    uint64_t used;
    uint64_t largest; /* the used bytes of the space that gave the cell its kind */
    uint32_t epoch;
    uint8_t kind;
    uint8_t flags;
} cell;

typedef struct reading {
    const rs_heap_shape *shape;
    uint64_t used, committed;
} reading;

static cell cells[RS_MAX_REGIONS];
static uint64_t grew_ns[RS_MAX_REGIONS];
static uint64_t accepted_ns;

static void add_space(const rs_space *space, void *argument) {
    reading *state = argument;
    uint64_t unit_mask = (UINT64_C(1) << state->shape->unit_shift) - 1;
    state->used += space->top - space->bottom;
    state->committed += space->end - space->bottom;
    for (uintptr_t at = space->bottom, next = 0; at < space->end; at = next) {
        next = state->shape->base + ((at - state->shape->base) | unit_mask) + 1;
        int region = rs_heap_region_at(at);
        if (region < 0)
            continue;
        cell *into = &cells[region];
        uint64_t used = space->top <= at ? 0 : (space->top < next ? space->top : next) - at;
        into->start = at;
        into->used += used;
        into->flags |= space->flags | (space->kind == RS_KIND_HUMONGOUS ? RS_FLAG_HUMONGOUS : 0);
        if (used > into->largest || !into->largest) {
            into->largest = used;
            into->kind = (uint8_t)(used ? space->kind : RS_KIND_FREE);
        }
    }
}

static reading read_cells(const rs_heap *heap) {
    reading state = {.shape = rs_heap_get_shape()};
    uint8_t empty = state.shape->scattered ? RS_KIND_UNKNOWN : RS_KIND_UNCOMMITTED;
    for (uint32_t i = 0; i < heap->count; i++)
        cells[i] = (cell){.kind = empty, .epoch = rs_heap_epoch((int)i)};
    rs_heap_visit(add_space, &state);
    return state;
}

static bool is_young(uint8_t kind) {
    return kind == RS_KIND_EDEN || kind == RS_KIND_SURVIVOR;
}

static void accept_cell(rs_heap *heap, uint32_t index, uint64_t now_ns) {
    rs_region *region = &heap->regions[index];
    const cell *now = &cells[index];
    bool moved = now->epoch != region->epoch;
    if (accepted_ns && now->used > (moved && is_young(now->kind) ? 0 : region->used))
        grew_ns[index] = now_ns;
    bool recent = now->used && grew_ns[index] && now_ns - grew_ns[index] < RECENT_NS;
    if (rs_heap_get_shape()->scattered)
        region->start = heap->joined == 1 ? now->start : 0;
    region->used = now->used;
    region->epoch = now->epoch;
    region->kind = now->kind;
    region->flags = now->flags | (now->used ? 0 : RS_FLAG_UNUSED) | (recent ? RS_FLAG_RECENTLY_ALLOCATED : 0);
}

void rs_regions_reset(rs_heap *heap) {
    const rs_heap_shape *shape = rs_heap_get_shape();
    heap->count = shape->regions;
    heap->joined = 1U << (shape->region_shift - shape->unit_shift);
    heap->region_bytes = UINT64_C(1) << shape->region_shift;
    for (uint32_t i = 0; i < heap->count; i++)
        heap->regions[i] =
            (rs_region){.start = shape->base + i * heap->region_bytes, .kind = RS_KIND_UNKNOWN};
    accepted_ns = 0;
}

void rs_regions_refresh(rs_heap *heap, uint64_t now_ns) {
    heap->status = rs_heap_refresh();
    uint64_t pauses = rs_heap_pause_count();
    /* In a pause the tables count moving objects twice, so the last whole table stands for a while. */
    bool overdue = !accepted_ns || now_ns - accepted_ns > STALE_NS;
    reading state = pauses % 2 && !overdue ? (reading){0} : read_cells(heap);
    bool torn = pauses % 2 || pauses != rs_heap_pause_count();
    heap->status |= torn ? RS_STATUS_PAUSE : 0;
    if (torn && !overdue)
        return;
    for (uint32_t i = 0; i < heap->count; i++)
        accept_cell(heap, i, now_ns);
    accepted_ns = now_ns;
    heap->used_bytes = state.used;
    heap->used_quality = torn || state.shape->used_has_gaps ? RS_APPROXIMATE : RS_EXACT;
    heap->committed_bytes = state.shape->scattered ? 0 : state.committed;
}
