#include "hotspot/gc_state.h"

#include "hotspot/collector.h"
#include "hotspot/perf_memory.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"

#include <string.h>

#define NO_CAUSE "No GC"

/* The JVM's counters; none under -XX:-UsePerfData. On Linux their ticks are nanoseconds. */
static struct {
    const volatile char *cause, *last_cause;
    const volatile int64_t *pauses[RS_COLLECTION_CONCURRENT], *pause_ns[RS_COLLECTION_CONCURRENT];
    bool count_pauses;
} counters;

/* The present cause and the last, as numbers whose meaning differs between builds. */
static const volatile uint32_t *cause_codes;

/* What the events have shown. Only the thread that runs the pauses writes it. */
static struct {
    _Atomic uint64_t pauses[RS_COLLECTION_KINDS], pause_ns[RS_COLLECTION_KINDS], cycles, marking_pauses;
    uint32_t collections_before, full_before;
    bool marking_before;
} seen;

static void find_counters(void) {
    counters.cause = rs_perf_memory_find("sun.gc.cause");
    counters.last_cause = rs_perf_memory_find("sun.gc.lastCause");
    counters.pauses[RS_COLLECTION_YOUNG] = rs_perf_memory_find("sun.gc.collector.0.invocations");
    counters.pauses[RS_COLLECTION_FULL] = rs_perf_memory_find("sun.gc.collector.1.invocations");
    counters.pause_ns[RS_COLLECTION_YOUNG] = rs_perf_memory_find("sun.gc.collector.0.time");
    counters.pause_ns[RS_COLLECTION_FULL] = rs_perf_memory_find("sun.gc.collector.1.time");
    counters.count_pauses = rs_heap_collector()->stops_to_move && counters.pauses[0] && counters.pauses[1] &&
                            counters.pause_ns[0] && counters.pause_ns[1];
}

void rs_gc_state_open(int release) {
    if (cause_codes)
        return;
    find_counters();
    /* They are not exported. They follow the two counts of collections, and from JDK 26 a word more. */
    const uintptr_t *heap = rs_vm_static("Universe", "_collectedHeap");
    cause_codes = &RS_FIELD(uint32_t, *heap, rs_vm_offset("CollectedHeap", "_total_collections")) +
                  (release >= 26 ? 4 : 2);
}

static bool copy_cause(char cause[RS_CAUSE_SIZE], const volatile char *counter) {
    size_t length = 0;
    for (; counter && length < RS_CAUSE_SIZE - 1 && counter[length]; length++)
        cause[length] = counter[length];
    cause[length] = '\0';
    if (strcmp(cause, NO_CAUSE) == 0)
        cause[0] = '\0';
    return cause[0];
}

/* Whether there is one now. Without counters it has no text, and the JVM leaves the last cause as it began,
 * which is the code for none. */
static bool read_cause(char cause[RS_CAUSE_SIZE]) {
    return copy_cause(cause, counters.cause) || (!counters.cause && cause_codes[0] != cause_codes[1]);
}

static bool is_marking(const rs_collector_ops *ops) {
    return ops->status && (ops->status() & RS_STATUS_MARKING);
}

static void read_totals(const rs_collector_ops *ops, rs_gc_state *state) {
    for (int kind = 0; kind < RS_COLLECTION_KINDS; kind++) {
        bool counted = counters.count_pauses && kind != RS_COLLECTION_CONCURRENT;
        state->pauses[kind] = counted ? (uint64_t)*counters.pauses[kind] : seen.pauses[kind];
        state->pause_ns[kind] = counted ? (uint64_t)*counters.pause_ns[kind] : seen.pause_ns[kind];
    }
    /* This count includes the full collections that have no event. */
    if (ops->stops_to_move && !counters.count_pauses)
        state->pauses[RS_COLLECTION_FULL] = rs_heap_full_collections();
    state->cycles = seen.cycles;
    state->marking_pauses = seen.marking_pauses;
    state->paced_ns = ops->paced_ns ? ops->paced_ns() : 0;
}

void rs_gc_state_read(rs_gc_state *state) {
    const rs_collector_ops *ops = rs_heap_collector();
    bool caused = read_cause(state->cause);
    state->in_cycle = !ops->stops_to_move && caused;
    if (!caused)
        (void)copy_cause(state->cause, counters.last_cause);
    state->freeing = state->in_cycle && ops->is_freeing();
    state->stalled = ops->is_stalled && ops->is_stalled();
    state->used_bytes = ops->used_bytes();
    read_totals(ops, state);
    state->ns = rs_now_ns();
}

/* Shenandoah does not count its cycles, but each leaves a cause behind. */
bool rs_gc_has_collected(void) {
    rs_gc_state state;
    rs_gc_state_read(&state);
    return rs_heap_collections() || state.in_cycle || state.cause[0];
}

void rs_gc_state_before_pause(rs_gc_state *state) {
    seen.collections_before = rs_heap_collections();
    seen.full_before = rs_heap_full_collections();
    seen.marking_before = is_marking(rs_heap_collector());
    rs_gc_state_read(state);
}

static void count(rs_collection_kind kind, uint64_t pauses, uint64_t length_ns) {
    seen.pauses[kind] += pauses;
    seen.pause_ns[kind] += length_ns;
}

/* The JVM also reports pauses in which it decided against collecting; those are not counted. One pause can
 * hold a young collection and then full ones, whose time then all goes to the full ones. */
static void count_collections(uint64_t length_ns) {
    uint32_t all = rs_heap_collections() - seen.collections_before;
    uint64_t full = rs_heap_full_collections() - seen.full_before;
    if (full) {
        count(RS_COLLECTION_FULL, full, length_ns);
        count(RS_COLLECTION_YOUNG, all > full ? all - full : 0, 0);
    } else if (all) {
        count(RS_COLLECTION_YOUNG, 1, length_ns);
    }
}

void rs_gc_state_after_pause(const rs_gc_state *before, rs_gc_state *state) {
    const rs_collector_ops *ops = rs_heap_collector();
    uint64_t length_ns = rs_now_ns() - before->ns;
    if (!ops->stops_to_move)
        count(ops->pause_kind ? ops->pause_kind() : RS_COLLECTION_CONCURRENT, 1, length_ns);
    else if (ops->collects_with_cause && !read_cause(state->cause))
        count(RS_COLLECTION_CONCURRENT, 1, length_ns);
    else
        count_collections(length_ns);
    bool collected = !ops->stops_to_move && rs_heap_collections() != seen.collections_before;
    if (collected || (!seen.marking_before && is_marking(ops)))
        seen.cycles++;
    if (ops->marked_whole_heap ? ops->marked_whole_heap()
                               : !ops->stops_to_move || seen.pauses[RS_COLLECTION_CONCURRENT] !=
                                                            before->pauses[RS_COLLECTION_CONCURRENT])
        seen.marking_pauses++;
    rs_gc_state_read(state);
}
