/* One scan: the mark task inside a safepoint. */
#pragma once

#include "snapshot/stage.h"

#include <stdatomic.h>

typedef struct rs_pause {
    /* What is asked for. */
    bool requested;
    bool with_roots; /* take the roots from the JVM */
    uint32_t workers;
    uint64_t limit_ns;
    uint64_t leaving_ns; /* what the JVM is expected to need after us, before the application runs again */
    jobject thread;      /* a global reference to the calling thread */
    const _Atomic bool *interrupt;

    /* What happened. */
    bool out_of_time;
    uint64_t stall_ns;   /* 0 if the application was not stopped */
    uint64_t marking_ns; /* the part of it that was our own work */
    uint64_t waiting_ns; /* the part of it in which the collector had its own pause first */
    uint64_t marked_bytes;
} rs_pause;

/* Returns NULL with the results in the snapshot, or why there are none. */
const char *rs_pause_scan(rs_context *context, rs_pause *pause);
