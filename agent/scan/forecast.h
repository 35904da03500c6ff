/* Predicts a scan's pause: from the heap's size at first, and from the scans so far after that. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* What a pause depends on. */
typedef struct rs_load {
    double bytes; /* the used heap, each kind of region weighted by how much of it tends to need scanning */
    uint32_t threads;
    uint32_t workers;
    bool with_roots;    /* the JVM reports the roots */
    bool revokes_locks; /* the JVM does work for each thread even in the cheap safepoint */
} rs_load;

typedef struct rs_forecast {
    double byte_ns;      /* one worker's time for a weighted byte; 0 before any scan */
    double thread_ns[2]; /* the JVM's time for a thread, by with_roots; 0 before any such scan */
} rs_forecast;

double rs_weighted_bytes(const rs_heap *heap);

/* The part of a pause that is the JVM's, and the whole. */
uint64_t rs_forecast_overhead(const rs_forecast *forecast, const rs_load *load);
uint64_t rs_forecast_pause(const rs_forecast *forecast, const rs_load *load);

void rs_forecast_learn(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns, uint64_t marking_ns);

/* After a scan that gave up, having marked some bytes. */
void rs_forecast_learn_limit(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns,
                             uint64_t marking_ns, uint64_t marked_bytes);

/* After an automatic scan was held back. One slow scan, as on a busy machine, must not rule out all others.
 */
void rs_forecast_fade(rs_forecast *forecast);
