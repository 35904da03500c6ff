/* What heap.c needs from each collector's file, and what it offers them. Private to hotspot/. */
#pragma once

#include "hotspot/heap.h"

typedef struct rs_collector_ops {
    const char *flag; /* the -XX flag that selects it */
    const char *name;
    rs_collector collector;
    bool stops_to_move; /* objects move only in pauses, and the JVM counts the full ones */

    /* Finds the tables in the JVM's CollectedHeap. It sets shape's unit_shift (0 lets heap.c choose), and
     * may change the rest of it. False if the layout is not the expected one. */
    bool (*open)(uintptr_t heap, rs_heap_shape *shape, rs_snapshot *snapshot);
    void (*visit)(rs_space_visitor *visitor, void *argument);

    /* The rest is optional. */
    void (*refresh)(void);      /* on the agent's thread, before each refresh's visit */
    void (*pause_finish)(void); /* in the pause: renews the epochs of what it moved or freed */
    bool (*settled)(void);
    uint32_t (*status)(uintptr_t thread);  /* given the calling JavaThread */
    int64_t (*unit_at)(uintptr_t address); /* for a heap whose units are not in address order; -1 for none */
    bool (*contains)(uintptr_t address);
} rs_collector_ops;

extern const rs_collector_ops rs_g1, rs_serial, rs_parallel, rs_shenandoah, rs_zgc;

/* Chooses the collector and opens it. Returns NULL, or why the regions cannot be read. */
const char *rs_heap_open(rs_snapshot *snapshot);
/* Prepares a refresh, and returns the status bits. */
uint32_t rs_heap_refresh(uintptr_t thread);

/* After a time with no events, in which anything may have moved. */
void rs_heap_resume(void);
void rs_heap_pause_start(void);
void rs_heap_pause_finish(void);
/* Completed pauses and their total length. */
void rs_heap_pause_totals(uint64_t *count, uint64_t *nanoseconds);

/* Says that the contents of a region, or of all, have moved. */
void rs_heap_renew(int region);
void rs_heap_renew_all(void);
void rs_heap_renew_range(uintptr_t start, uintptr_t end);

/* Where a JavaThread keeps the byte that says whether G1 is marking; -1 if the JVM does not tell. */
ptrdiff_t rs_g1_marking_offset(void);
