#include "hotspot/humongous.h"

#include "hotspot/collector.h"
#include "hotspot/layout.h"
#include "hotspot/objects.h"

#include <string.h>

typedef struct walk {
    uint64_t unit_bytes;
    uint64_t waste;
    uintptr_t object_start, object_end; /* the spaces of the object being passed */
    uint64_t *new_sizes;                /* NULL if an object that is new to its region may be an old one */
} walk;

/* The object that starts each region. */
static struct {
    uintptr_t address;
    uint64_t bytes;
    uint32_t epoch;
} known[RS_MAX_REGIONS];

static uint32_t sizes_noted;
static uint32_t full_collections;

static void finish_object(walk *state) {
    uintptr_t start = state->object_start;
    int region = rs_heap_region_at(start);
    state->object_start = 0;
    if (region < 0)
        return;
    uint32_t epoch = rs_heap_epoch(region);
    uint64_t room = state->object_end - start;
    bool is_new = known[region].address != start || known[region].epoch != epoch ||
                  room - known[region].bytes >= state->unit_bytes;
    if (is_new) {
        rs_object object = {0};
        known[region].address = start;
        known[region].epoch = epoch;
        known[region].bytes = rs_object_at(start, &object) ? object.bytes : 0;
    }
    /* One that is still being allocated has no header, or not all its regions, and wastes nothing yet. */
    if (room - known[region].bytes >= state->unit_bytes)
        return;
    state->waste += room - known[region].bytes;
    if (is_new && state->new_sizes)
        state->new_sizes[sizes_noted++ % RS_HUMONGOUS_SIZES] = known[region].bytes;
}

static void pass_space(const rs_space *space, void *argument) {
    walk *state = argument;
    if (state->object_start && !(space->continues && space->bottom == state->object_end))
        finish_object(state);
    if (space->kind == RS_KIND_HUMONGOUS && !space->continues)
        state->object_start = space->bottom;
    state->object_end = space->end;
}

void rs_humongous_reset(rs_heap *heap) {
    heap->humongous_waste_bytes = RS_UNKNOWN;
    memset(heap->new_humongous, 0, sizeof heap->new_humongous);
}

void rs_humongous_measure(rs_heap *heap) {
    uint64_t pauses = rs_heap_pause_count();
    if (!(heap->known_flags & RS_FLAG_HUMONGOUS) || !rs_layout_is_open() || pauses % 2)
        return;
    walk state = {.unit_bytes = UINT64_C(1) << rs_heap_get_shape()->unit_shift};
    if (heap->humongous_waste_bytes != RS_UNKNOWN && full_collections == rs_heap_full_collections())
        state.new_sizes = heap->new_humongous;
    full_collections = rs_heap_full_collections();
    rs_heap_visit(pass_space, &state);
    if (state.object_start)
        finish_object(&state);
    if (pauses == rs_heap_pause_count())
        heap->humongous_waste_bytes = (int64_t)state.waste;
}
