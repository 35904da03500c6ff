/* What native code does with the heap: critical sections and wrapped calls. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_PINS 128
#define RS_PIN_REGIONS 8
#define RS_CALL_REGIONS 16

/* Finished sections that met a collection. Where sections pin regions, the collection ran around the
 * section's objects; elsewhere it waited for the section to end. */
typedef struct rs_pin_impact {
    uint32_t collections;
    uint32_t sections;
    uint64_t held_ns;
    uint64_t longest_ns;
} rs_pin_impact;

static inline void rs_pin_impact_add(rs_pin_impact *sum, const rs_pin_impact *more) {
    sum->collections += more->collections;
    sum->sections += more->sections;
    sum->held_ns += more->held_ns;
    if (more->longest_ns > sum->longest_ns)
        sum->longest_ns = more->longest_ns;
}

/* The critical sections of one thread in one native method. The totals include one that is still open. */
typedef struct rs_pin {
    char thread[RS_NAME_SIZE];
    char method[RS_NAME_SIZE]; /* empty if unknown */
    int32_t tid;               /* 0 once the thread has ended */
    uint64_t count;
    uint64_t held_ns;
    uint64_t longest_ns;
    bool estimated; /* only some of its many short sections were timed */
    bool holding;
    uint64_t holding_ns;              /* the age of the open section */
    uint32_t holding_collections;     /* pauses begun since it opened */
    uint16_t regions[RS_PIN_REGIONS]; /* of the open or the latest section */
    uint32_t region_count;
    rs_pin_impact impact; /* over rs_pins.span_ns */
} rs_pin;

typedef struct rs_pins {
    rs_pin *list; /* open sections first, then by time held; NULL while pins are not followed */
    uint32_t count;
    uint64_t span_ns;
    bool followed;
    bool pinned[RS_MAX_REGIONS]; /* an open section held the region at the last refresh */
    /* Threads that wait inside the JVM, as for memory, while a section has stayed open for long. */
    uint32_t stalled_count;
    char stalled_thread[RS_NAME_SIZE]; /* one of them */
} rs_pins;

typedef struct rs_call_region {
    uint16_t region;
    uint32_t count;
} rs_call_region;

/* The calls of the native methods of one name. */
typedef struct rs_native {
    const char *method;
    const char *reason; /* NULL, or why its calls cannot be counted */
    uint64_t calls;
    uint64_t total_ns;
    rs_call_region regions[RS_CALL_REGIONS]; /* where most of its object arguments lie, most first */
    uint32_t region_count;
} rs_native;

typedef struct rs_natives {
    rs_native *list; /* by time; NULL without natives= */
    uint32_t count;
} rs_natives;
