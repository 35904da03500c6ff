/* One scan: the mark task inside a safepoint. */
#pragma once

#include "hotspot/marking.h"
#include "snapshot/stage.h"

typedef struct rs_pause {
    /* What is asked for. */
    bool requested;
    bool
        after_collector; /* the limit does not cover waiting for a pause of the collector's that came first */
    bool with_roots;     /* take the roots from the JVM */
    rs_mark_plan plan;
    uint64_t limit_ns;   /* for all attempts together */
    uint64_t leaving_ns; /* what the JVM is expected to need after us, before the application runs again */
    jobject thread;      /* a global reference to the calling thread */
    rs_marking_sink sink;

    /* What happened. */
    bool out_of_time;
    uint64_t total_stall_ns; /* of all attempts; 0 if the application was not stopped */
    /* Of the last attempt, and without any time in which the whole process stood still: */
    uint64_t stall_ns;   /* less the collector's own pause, if that came first */
    uint64_t marking_ns; /* the part of it that was our own work */
    uint64_t marked_bytes;
} rs_pause;

/* Returns NULL once the sink has the results, or why there are none. */
const char *rs_pause_scan(rs_context *context, rs_pause *pause);
