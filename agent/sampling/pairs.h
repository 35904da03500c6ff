/* Finds pairs: samples that two threads took on one cache line, on different CPUs, close in time. Threads
 * that hand data over, and so use it one after the other, make next to none. */
#pragma once

#include "sampling/window.h"

#define RS_RECENT_LINES 1024

typedef struct rs_recent_sample {
    uintptr_t address;
    uintptr_t object;
    uint64_t time_ns;
    uint32_t epoch;
    uint32_t thread;
    uint16_t cpu;
    rs_name class_name;
    uint8_t bytes;
    bool written; /* by this sample, or by one shortly before it */
} rs_recent_sample;

/* A zeroed one has seen nothing. */
typedef struct rs_pairing {
    rs_recent_sample lines[RS_RECENT_LINES];
} rs_pairing;

/* Sets the partner and the contested flag of a heap sample, which is in the object that starts at object (0
 * if that is not known). Samples must come in about their order of time. */
void rs_pair_up(rs_pairing *pairing, rs_sample *sample, uintptr_t object, uint64_t time_ns,
                uint64_t period_ns);
