/* What the collector has done so far and is doing now, in the same terms for every collector. The figures
 * come from the JVM's own counters where it keeps them, and otherwise from watching its pauses. */
#pragma once

#include "snapshot/collections.h"

typedef struct rs_gc_state {
    uint64_t ns; /* when it was read */
    uint64_t used_bytes;
    /* By kind, from an arbitrary start. The time stands still for a pause whose length is not known. */
    uint64_t pauses[RS_COLLECTION_KINDS];
    uint64_t pause_ns[RS_COLLECTION_KINDS];
    uint64_t cycles;         /* concurrent ones begun */
    uint64_t marking_pauses; /* rises when a concurrent marking of the whole heap has ended, or is about to */
    uint64_t paced_ns;       /* from an arbitrary start; it rises only in pauses */
    bool stalled;            /* a thread is waiting for the collector to free memory */
    bool in_cycle;           /* only on a collector that moves objects beside the application */
    bool freeing;            /* until the next pause, the used bytes may change other than by allocation */
    char cause[RS_CAUSE_SIZE]; /* of the collection under way, or else of the last; empty if unknown */
} rs_gc_state;

/* Call it once the heap is open, before the others. */
void rs_gc_state_open(int release);

/* Whether a collection has begun since the JVM started. Under -XX:-UsePerfData it misses Shenandoah's. */
bool rs_gc_has_collected(void);

/* For the two events of a pause, after the heap's own hooks. They take no lock. */
void rs_gc_state_before_pause(rs_gc_state *state);
void rs_gc_state_after_pause(const rs_gc_state *before, rs_gc_state *state);

/* On any thread. The result is only of use if no pause ran meanwhile. */
void rs_gc_state_read(rs_gc_state *state);
