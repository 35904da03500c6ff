/* Follows the collector's pauses. Each leaves the collector's state before and after it in a ring, which the
 * agent's thread sums up at its next refresh. */
#include "collections/tally.h"
#include "hotspot/heap.h"
#include "snapshot/stage.h"

#include <stdatomic.h>
#include <string.h>

enum { RING_SIZE = 512 };

typedef struct pause {
    rs_gc_state before, after;
} pause;

/* Pauses never overlap, so it has one writer. Each count publishes the places that it has passed. */
static struct {
    pause list[RING_SIZE];
    _Atomic uint64_t written, read;
} ring;

static _Atomic bool following;
static _Atomic bool in_pause;
static pause current;
static rs_pause_tally tally;
static bool begun;

static void pause_start(void) {
    if (!following)
        return;
    in_pause = true;
    rs_gc_state_before_pause(&current.before);
}

/* When the ring is full the pause is dropped, which loses its cause but not its count or time. */
static void pause_finish(void) {
    if (!in_pause)
        return;
    rs_gc_state_after_pause(&current.before, &current.after);
    if (ring.written - ring.read < RING_SIZE) {
        ring.list[ring.written % RING_SIZE] = current;
        ring.written++;
    }
    in_pause = false;
}

/* False if a pause got in the way, or has yet to be taken from the ring. */
static bool read_between_pauses(rs_gc_state *state) {
    uint64_t pauses = rs_heap_pause_count();
    if (pauses % 2 || in_pause)
        return false;
    rs_gc_state_read(state);
    return pauses == rs_heap_pause_count() && ring.written == ring.read;
}

static void begin_with(const rs_gc_state *state, const rs_jvm *jvm) {
    if (!begun)
        rs_pause_tally_begin(&tally, state, jvm->concurrent);
    begun = true;
}

static void refresh(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (!following)
        return;
    for (; ring.read != ring.written; ring.read++) {
        const pause *next = &ring.list[ring.read % RING_SIZE];
        begin_with(&next->before, &snapshot->jvm);
        rs_pause_tally_add_pause(&tally, &next->before, &next->after);
    }
    rs_gc_state state;
    if (read_between_pauses(&state)) {
        begin_with(&state, &snapshot->jvm);
        rs_pause_tally_add_state(&tally, &state);
    }
    if (begun)
        rs_pause_tally_summarise(&tally, &snapshot->collections);
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    memcpy(snapshot->collections.humongous_sizes, snapshot->heap.new_humongous,
           sizeof snapshot->collections.humongous_sizes);
}

static void empty(rs_collections *collections) {
    *collections = (rs_collections){.used_after_bytes = RS_UNKNOWN, .allocation_bytes_per_s = RS_UNKNOWN};
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_collections *collections = &snapshot->collections;
    empty(collections);
    if (!snapshot->heap.count)
        return;
    rs_gc_state_open(snapshot->jvm.release);
    ring.read = ring.written;
    begun = false;
    in_pause = false;
    following = true;
    collections->known = true;
    collections->stalls_known = !rs_heap_get_shape()->hides_stalls;
    collections->since_jvm_start = !context->late && !rs_gc_has_collected();
    collections->quality =
        snapshot->jvm.concurrent || rs_heap_get_shape()->used_has_gaps ? RS_ESTIMATED : RS_EXACT;
}

static void stop(rs_context *context) {
    following = false;
    empty(&context->snapshot->collections);
}

const rs_stage rs_collections_stage = {.start = start,
                                       .refresh = refresh,
                                       .digest = digest,
                                       .stop = stop,
                                       .pause_start = pause_start,
                                       .pause_finish = pause_finish};
