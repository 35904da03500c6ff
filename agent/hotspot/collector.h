/* What heap.c needs from each collector's file, and what it offers them. Private to hotspot/. */
#pragma once

#include "hotspot/epochs.h"
#include "hotspot/heap.h"

typedef struct rs_collector_ops {
    const char *flag; /* the -XX flag that selects it */
    const char *name;
    rs_collector collector;
    bool stops_to_move; /* objects move only in pauses, and the JVM counts the full ones */
    /* Each collection's pause has a cause, so that one without belongs to a concurrent cycle. */
    bool collects_with_cause;

    /* Finds the tables in the JVM's CollectedHeap. It sets shape's unit_shift (0 lets heap.c choose), and
     * may change the rest of it. False if the layout is not the expected one. */
    bool (*open)(uintptr_t heap, rs_heap_shape *shape, rs_snapshot *snapshot);
    void (*visit)(rs_space_visitor *visitor, void *argument);
    uint64_t (*used_bytes)(void); /* quick, and takes no lock */

    /* The rest is optional. */
    void (*refresh)(void); /* on the agent's thread, before each refresh's visit */
    void (*pause_start)(void);
    void (*pause_finish)(void); /* in the pause: renews the epochs of what it moved or freed */
    /* After pause_finish: what that pause was, if the collector does not stop to move. */
    rs_collection_kind (*pause_kind)(void);
    /* After pause_finish: whether that pause was one of a marking of the whole heap, where not all are. */
    bool (*marked_whole_heap)(void);
    bool (*is_stalled)(void); /* these two are as in rs_gc_state, and take no lock */
    uint64_t (*paced_ns)(void);
    bool (*settled)(void);
    uint32_t (*status)(void); /* the phases, as status bits; takes no lock */
    bool (*is_freeing)(void); /* whether a cycle, if one is under way, may be freeing or copying objects */
    int64_t (*unit_at)(uintptr_t address); /* for a heap whose units are not in address order; -1 for none */
    rs_unit_epoch *(*epoch_of)(uintptr_t address); /* such a heap keeps its units' counters itself */
    bool (*contains)(uintptr_t address);
} rs_collector_ops;

extern const rs_collector_ops rs_g1, rs_serial, rs_parallel, rs_shenandoah, rs_zgc;

/* Chooses the collector and opens it. Returns NULL, or why the regions cannot be read. */
const char *rs_heap_open(rs_snapshot *snapshot);
/* NULL until the heap is open. */
const rs_collector_ops *rs_heap_collector(void);
/* Prepares a refresh, and returns the status bits. */
uint32_t rs_heap_refresh(void);

/* The JVM's own count of its collections, and of the full ones among them. */
uint32_t rs_heap_collections(void);
uint32_t rs_heap_full_collections(void);

/* After a time with no events, in which anything may have moved. */
void rs_heap_resume(void);
void rs_heap_pause_start(void);
void rs_heap_pause_finish(void);

/* Says that the contents of the unit at an address of the heap may have moved or been freed. */
void rs_heap_renew(uintptr_t address);
