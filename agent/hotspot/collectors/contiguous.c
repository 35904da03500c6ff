/* Serial and Parallel: an old space, eden and two survivor spaces, which heap.c cuts into equal cells. */
#include "hotspot/collector.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"

#define DEFAULT_PAUSE (50 * RS_MS)

enum { SPACES = 4, FIRST_YOUNG = 1 };

static const rs_kind kinds[SPACES] = {RS_KIND_OLD, RS_KIND_EDEN, RS_KIND_SURVIVOR, RS_KIND_SURVIVOR};

static struct {
    uintptr_t spaces[SPACES]; /* the two survivors swap roles, but the objects stay */
    ptrdiff_t bottom, top, end;
    uintptr_t base, limit;
    rs_space before_pause[SPACES];
} heap;

static rs_space read_space(int index) {
    uintptr_t at = heap.spaces[index];
    return (rs_space){.bottom = RS_FIELD(uintptr_t, at, heap.bottom),
                      .top = RS_FIELD(uintptr_t, at, heap.top),
                      .end = RS_FIELD(uintptr_t, at, heap.end),
                      .kind = kinds[index]};
}

/* False for a space that a pause is resizing. */
static bool is_sound(const rs_space *space) {
    return heap.base <= space->bottom && space->bottom <= space->top && space->top <= space->end &&
           space->end <= heap.limit;
}

static void visit_spaces(rs_space_visitor *visitor, void *argument) {
    for (int i = 0; i < SPACES; i++) {
        rs_space space = read_space(i);
        if (is_sound(&space))
            visitor(&space, argument);
    }
}

static uint64_t used_bytes(void) {
    uint64_t used = 0;
    for (int i = 0; i < SPACES; i++) {
        rs_space space = read_space(i);
        used += is_sound(&space) ? space.top - space.bottom : 0;
    }
    return used;
}

static bool open_spaces(const char *const types[3], uintptr_t old, uintptr_t young,
                        const rs_heap_shape *shape, rs_snapshot *snapshot) {
    ptrdiff_t at[SPACES] = {0};
    ptrdiff_t reserved = 0;
    ptrdiff_t words = 0;
    const rs_vm_field wanted[] = {{&at[0], types[0], "_the_space|_object_space"},
                                  {&at[1], types[1], "_eden_space"},
                                  {&at[2], types[1], "_from_space"},
                                  {&at[3], types[1], "_to_space"},
                                  {&reserved, types[1], "_reserved"},
                                  {&words, "MemRegion", "_word_size"},
                                  {&heap.bottom, types[2], "_bottom"},
                                  {&heap.top, types[2], "_top"},
                                  {&heap.end, types[2], "_end"}};
    if (!old || !young || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    heap.base = shape->base;
    heap.limit = shape->base + shape->span;
    uint64_t young_bytes = RS_FIELD(size_t, young, reserved + words) * sizeof(uintptr_t);
    do {
        for (int i = 0; i < SPACES; i++)
            heap.spaces[i] = RS_FIELD(uintptr_t, i ? young : old, at[i]);
    } while (heap.spaces[2] && heap.spaces[2] == heap.spaces[3]);
    snapshot->jvm.generational = true;
    snapshot->jvm.tenured_bytes = shape->span - young_bytes;
    snapshot->jvm.default_pause_ns = DEFAULT_PAUSE;
    return heap.spaces[0] && heap.spaces[1] && heap.spaces[2] && heap.spaces[3] && young_bytes < shape->span;
}

static bool open_serial(uintptr_t collected, rs_heap_shape *shape, rs_snapshot *snapshot) {
    static const char *const types[] = {"TenuredGeneration", "DefNewGeneration", "ContiguousSpace"};
    ptrdiff_t young = rs_vm_offset("SerialHeap|GenCollectedHeap", "_young_gen|_gens");
    ptrdiff_t old = rs_vm_offset("SerialHeap|GenCollectedHeap", "_old_gen");
    if (old < 0) /* JDK 8 has the two in an array */
        old = young + (ptrdiff_t)sizeof(uintptr_t);
    return young >= 0 && open_spaces(types, RS_FIELD(uintptr_t, collected, old),
                                     RS_FIELD(uintptr_t, collected, young), shape, snapshot);
}

/* The fields are static ones until JDK 26. */
static uintptr_t parallel_generation(uintptr_t collected, const char *field) {
    const uintptr_t *shared = rs_vm_static("ParallelScavengeHeap", field);
    ptrdiff_t own = rs_vm_offset("ParallelScavengeHeap", field);
    return shared ? *shared : own >= 0 ? RS_FIELD(uintptr_t, collected, own) : 0;
}

static bool open_parallel(uintptr_t collected, rs_heap_shape *shape, rs_snapshot *snapshot) {
    static const char *const types[] = {"PSOldGen", "PSYoungGen", "MutableSpace"};
    snapshot->jvm.numa_allocates = true;
    /* Eden then has a part for each node, and only the highest address in use can be read. */
    shape->used_has_gaps = snapshot->jvm.use_numa;
    return open_spaces(types, parallel_generation(collected, "_old_gen"),
                       parallel_generation(collected, "_young_gen"), shape, snapshot);
}

static void note_spaces(void) {
    for (int i = FIRST_YOUNG; i < SPACES; i++)
        heap.before_pause[i] = read_space(i);
}

static void renew_space(const rs_space *space) {
    uintptr_t cell_mask = ((uintptr_t)1 << rs_heap_get_shape()->unit_shift) - 1;
    for (uintptr_t at = space->bottom; at < space->end; at = heap.base + ((at - heap.base) | cell_mask) + 1)
        rs_heap_renew(at);
}

/* A pause may resize the spaces. */
static void renew_young(void) {
    for (int i = FIRST_YOUNG; i < SPACES; i++) {
        rs_space now = read_space(i);
        renew_space(&now);
        if (now.bottom != heap.before_pause[i].bottom || now.end != heap.before_pause[i].end)
            renew_space(&heap.before_pause[i]);
    }
}

const rs_collector_ops rs_serial = {.flag = "UseSerialGC",
                                    .name = "Serial",
                                    .collector = RS_COLLECTOR_SERIAL,
                                    .stops_to_move = true,
                                    .open = open_serial,
                                    .visit = visit_spaces,
                                    .used_bytes = used_bytes,
                                    .pause_start = note_spaces,
                                    .pause_finish = renew_young};

const rs_collector_ops rs_parallel = {.flag = "UseParallelGC",
                                      .name = "Parallel",
                                      .collector = RS_COLLECTOR_PARALLEL,
                                      .stops_to_move = true,
                                      .open = open_parallel,
                                      .visit = visit_spaces,
                                      .used_bytes = used_bytes,
                                      .pause_start = note_spaces,
                                      .pause_finish = renew_young};
