/* Shenandoah: a table of regions, each with a state. */
#include "hotspot/collector.h"
#include "hotspot/collectors/shenandoah_pacing.h"
#include "hotspot/collectors/thread_data.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"
#include "os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#define REGION "ShenandoahHeapRegion"

enum { MAX_STATES = 16, BLOCK_REGIONS = 64 };
#define CONDEMNED UINT32_MAX
/* The bits of a thread's copy of the collector's state. */
enum { THREAD_MARKING = 2, THREAD_EVACUATING = 4, THREAD_UPDATING = 8 };

typedef struct state {
    const char *name;
    rs_kind kind;
    uint8_t flags;
    bool continues;
    bool trash; /* dead, and about to be emptied */
} state;

/* "Pinned" here is as of the last pause, and so is left to the hooks on critical sections. */
static const state named_states[] = {
    {REGION "::_empty_uncommitted", RS_KIND_UNCOMMITTED, 0, false, false},
    {REGION "::_empty_committed", RS_KIND_FREE, 0, false, false},
    {REGION "::_regular", RS_KIND_REGULAR, 0, false, false},
    {REGION "::_humongous_start", RS_KIND_HUMONGOUS, 0, false, false},
    {REGION "::_humongous_cont", RS_KIND_HUMONGOUS, 0, true, false},
    {REGION "::_pinned_humongous_start", RS_KIND_HUMONGOUS, 0, false, false},
    {REGION "::_cset", RS_KIND_REGULAR, RS_FLAG_COLLECTION_SET, false, false},
    {REGION "::_pinned", RS_KIND_REGULAR, 0, false, false},
    {REGION "::_pinned_cset", RS_KIND_REGULAR, RS_FLAG_COLLECTION_SET, false, false},
    {REGION "::_trash", RS_KIND_FREE, 0, false, true},
};

static struct {
    const uintptr_t *regions;
    size_t count;
    size_t bytes;
    uintptr_t base;
    ptrdiff_t state, top, thread_state;
    state states[MAX_STATES];
    const volatile size_t *committed_bytes;
    _Atomic bool *watched;       /* by block: whether one of its regions was ever committed */
    uint32_t *used_before_pause; /* by region; or CONDEMNED */
    size_t filled_before_pause;
    uint8_t state_before_pause;
    uint64_t pause_began_ns;
} heap;

static const state *state_of(size_t index) {
    return &heap.states[RS_FIELD(uint32_t, heap.regions[index], heap.state) % MAX_STATES];
}

static uint32_t used_of(size_t index) {
    return (uint32_t)(RS_FIELD(uintptr_t, heap.regions[index], heap.top) - heap.base - index * heap.bytes);
}

/* JDK 11 exports neither the table nor a region's fields. They lie as in 17, and its states have the numbers
 * that they have there. */
typedef struct region_in_11 {
    size_t index;
    uintptr_t bottom, end, new_top;
    double empty_time;
    uint32_t state;
    uintptr_t top;
} region_in_11;

static bool is_region_in_11(size_t index) {
    region_in_11 region = {0};
    return rs_read_safely(&region, rs_word_at((uintptr_t)&heap.regions[index]), sizeof region) &&
           region.index == index && region.bottom == heap.base + index * heap.bytes &&
           region.end == region.bottom + heap.bytes && region.top - region.bottom <= heap.bytes &&
           region.state < RS_COUNT(named_states);
}

static bool find_regions_in_11(uintptr_t after_count) {
    heap.regions = RS_FIELD(const uintptr_t *, after_count, 0);
    heap.state = offsetof(region_in_11, state);
    heap.top = offsetof(region_in_11, top);
    memcpy(heap.states, named_states, sizeof named_states);
    for (size_t i = 0; i < heap.count; i++) {
        if (!is_region_in_11(i))
            return false;
    }
    return true;
}

static bool find_regions(uintptr_t collected) {
    ptrdiff_t regions = 0;
    ptrdiff_t bottom = 0;
    const rs_vm_field wanted[] = {{&regions, "ShenandoahHeap", "_regions"},
                                  {&bottom, REGION, "_bottom"},
                                  {&heap.state, REGION, "_state"},
                                  {&heap.top, REGION, "_top"}};
    if (!rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    heap.regions = RS_FIELD(const uintptr_t *, collected, regions);
    for (size_t i = 0; i < RS_COUNT(named_states); i++) {
        int64_t value = rs_vm_constant(named_states[i].name, MAX_STATES);
        if (value >= MAX_STATES)
            return false;
        heap.states[value] = named_states[i];
    }
    return RS_FIELD(uintptr_t, heap.regions[0], bottom) == heap.base;
}

static bool open_shenandoah(uintptr_t collected, rs_heap_shape *shape, rs_snapshot *snapshot) {
    ptrdiff_t count = 0;
    ptrdiff_t committed = 0;
    const rs_vm_field wanted[] = {{&count, "ShenandoahHeap", "_num_regions"},
                                  {&committed, "ShenandoahHeap", "_committed"}};
    const size_t *bytes = rs_vm_static(REGION, "RegionSizeBytes");
    if (!bytes || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    heap.count = RS_FIELD(size_t, collected, count);
    heap.bytes = *bytes;
    heap.base = shape->base;
    for (size_t i = 0; i < MAX_STATES; i++)
        heap.states[i].kind = RS_KIND_UNKNOWN;
    if (heap.count * heap.bytes != shape->span ||
        !(snapshot->jvm.release == 11 ? find_regions_in_11(collected + (size_t)count + sizeof(size_t))
                                      : find_regions(collected)))
        return false;
    /* The state leads a thread's collector data. */
    heap.thread_state = rs_thread_data_offset(snapshot->jvm.release);
    heap.committed_bytes = &RS_FIELD(size_t, collected, committed);
    heap.watched = calloc(heap.count / BLOCK_REGIONS + 1, sizeof *heap.watched);
    heap.used_before_pause = rs_reserve(heap.count * sizeof *heap.used_before_pause);

    shape->hides_stalls = !rs_pacing_open(snapshot->jvm.release);
    shape->humongous_bytes = heap.bytes;
    shape->unit_shift = (unsigned)__builtin_ctzl(heap.bytes);
    snapshot->jvm.pins_regions = true;
    snapshot->heap.known_flags |= RS_FLAG_COLLECTION_SET | RS_FLAG_HUMONGOUS;
    if (heap.thread_state >= 0)
        snapshot->heap.known_status |= RS_STATUS_MARKING | RS_STATUS_EVACUATING | RS_STATUS_UPDATING;
    return heap.watched && heap.used_before_pause;
}

static bool is_condemned(const state *now) {
    return now->trash || (now->flags & RS_FLAG_COLLECTION_SET);
}

/* The next region from this one on that lies in a watched block; heap.count or more if there is none. */
static size_t watched_from(size_t index) {
    while (index < heap.count &&
           !atomic_load_explicit(&heap.watched[index / BLOCK_REGIONS], memory_order_relaxed))
        index = (index / BLOCK_REGIONS + 1) * BLOCK_REGIONS;
    return index;
}

#define EACH_WATCHED(index) \
    for (size_t index = watched_from(0); (index) < heap.count; (index) = watched_from((index) + 1))

typedef struct census {
    size_t committed, filled, in_collection_set; /* regions */
    uint64_t used_bytes;                         /* dead regions count as free, so it falls only in pauses */
} census;

static census count_watched(void) {
    census sums = {0};
    EACH_WATCHED(i) {
        const state *now = state_of(i);
        uint32_t used = used_of(i);
        sums.committed += now->kind != RS_KIND_UNCOMMITTED;
        sums.filled += used != 0;
        sums.in_collection_set += (now->flags & RS_FLAG_COLLECTION_SET) != 0;
        sums.used_bytes += now->trash ? 0 : used;
    }
    return sums;
}

/* A large -Xmx has tens of thousands of regions that are never used, and a pause is too short to read them.
 * So they are searched only when the watched ones fall short of the collector's own total. */
static census take_census(void) {
    size_t committed = *heap.committed_bytes / heap.bytes;
    census sums = count_watched();
    if (sums.committed >= committed)
        return sums;
    for (size_t i = 0; i < heap.count; i++) {
        if (state_of(i)->kind != RS_KIND_UNCOMMITTED)
            atomic_store_explicit(&heap.watched[i / BLOCK_REGIONS], true, memory_order_relaxed);
    }
    return count_watched();
}

static void visit_regions(rs_space_visitor *visitor, void *argument) {
    (void)take_census();
    EACH_WATCHED(i) {
        const state *now = state_of(i);
        if (now->kind == RS_KIND_UNCOMMITTED)
            continue;
        uintptr_t bottom = heap.base + i * heap.bytes;
        uint32_t used = now->kind == RS_KIND_FREE ? 0 : used_of(i);
        visitor(
            &(rs_space){bottom, bottom + used, bottom + heap.bytes, now->kind, now->flags, now->continues},
            argument);
    }
}

static void note_start(void) {
    heap.pause_began_ns = rs_now_ns();
    heap.filled_before_pause = take_census().filled;
    heap.state_before_pause = rs_thread_data_byte(heap.thread_state);
    EACH_WATCHED(i) {
        heap.used_before_pause[i] = is_condemned(state_of(i)) ? CONDEMNED : used_of(i);
    }
}

/* A concurrent cycle condemns a region in one pause and empties it later. A region that shrinks with no
 * such warning shows a collection inside the pause, which may have slid anything. */
static void renew_condemned(void) {
    bool compacted = false;
    EACH_WATCHED(i) {
        if (heap.used_before_pause[i] == CONDEMNED || is_condemned(state_of(i)))
            rs_heap_renew(heap.base + i * heap.bytes);
        else
            compacted |= used_of(i) < heap.used_before_pause[i];
    }
    if (compacted)
        rs_epochs_renew_all();
}

static void note_finish(void) {
    renew_condemned();
    rs_pacing_note_pause(heap.pause_began_ns, heap.state_before_pause);
}

/* Objects have forwarding pointers only while there is a collection set. */
static bool has_no_collection_set(void) {
    return !take_census().in_collection_set;
}

static uint64_t used_bytes(void) {
    return take_census().used_bytes;
}

/* A concurrent cycle empties its dead regions after the pause, and is under way before or after each of its
 * pauses. A degenerated or full collection does all its work inside one. */
static rs_collection_kind pause_kind(void) {
    bool outside_cycle =
        heap.thread_state >= 0 && !heap.state_before_pause && !rs_thread_data_byte(heap.thread_state);
    return outside_cycle || take_census().filled < heap.filled_before_pause ? RS_COLLECTION_FULL
                                                                            : RS_COLLECTION_CONCURRENT;
}

static bool is_copying(void) {
    return !has_no_collection_set();
}

static uint32_t status(void) {
    uint8_t bits = rs_thread_data_byte(heap.thread_state);
    return (bits & THREAD_MARKING ? RS_STATUS_MARKING : 0) |
           (bits & THREAD_EVACUATING ? RS_STATUS_EVACUATING : 0) |
           (bits & THREAD_UPDATING ? RS_STATUS_UPDATING : 0);
}

const rs_collector_ops rs_shenandoah = {.flag = "UseShenandoahGC",
                                        .name = "Shenandoah",
                                        .collector = RS_COLLECTOR_SHENANDOAH,
                                        .open = open_shenandoah,
                                        .visit = visit_regions,
                                        .used_bytes = used_bytes,
                                        .pause_start = note_start,
                                        .pause_finish = note_finish,
                                        .paced_ns = rs_pacing_total_ns,
                                        .pause_kind = pause_kind,
                                        .is_freeing = is_copying,
                                        .settled = has_no_collection_set,
                                        .status = status};
