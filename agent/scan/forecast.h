/* Predicts a scan's pause, and the memory that the JVM itself takes for it: from the sizes of the heap and
 * the stacks at first, and from the scans so far after that. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* What a pause depends on. */
typedef struct rs_load {
    uint64_t now_ns;
    double bytes; /* the used heap, each kind of region weighted by how much of it tends to need scanning */
    uint32_t threads;
    uint64_t frames; /* on all stacks */
    uint32_t workers;
    bool with_holders;
    bool with_roots;    /* the JVM reports the roots */
    bool revokes_locks; /* the JVM goes through each frame even in the cheap safepoint */
} rs_load;

/* How many times the first guess something has turned out to cost. A zeroed one has learned nothing. */
typedef struct rs_lesson {
    double factor;
    bool doubted; /* the last scan was far slower, and only another such one will be believed */
    uint64_t learned_ns;
} rs_lesson;

typedef struct rs_forecast {
    rs_lesson marking[2];  /* by with_holders */
    rs_lesson overhead[2]; /* by with_roots */
} rs_forecast;

double rs_weighted_bytes(const rs_heap *heap);

/* The part of a pause that is the JVM's, and the whole. */
uint64_t rs_forecast_overhead(const rs_forecast *forecast, const rs_load *load);
uint64_t rs_forecast_pause(const rs_forecast *forecast, const rs_load *load);

/* What the JVM allocates in that part. */
uint64_t rs_forecast_jvm_bytes(const rs_load *load);

void rs_forecast_learn(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns, uint64_t marking_ns);

/* How long the marking would have taken, of a scan that gave up having marked some bytes. */
uint64_t rs_whole_marking_ns(const rs_load *load, uint64_t marking_ns, uint64_t marked_bytes);
