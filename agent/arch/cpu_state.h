/* The registers of a thread that a signal has interrupted. */
#pragma once

#include "processor.h"

#include <stdint.h>

typedef struct rs_cpu_state {
    uint64_t registers[RS_REGISTERS]; /* the general ones, in the order of processor.h */
    uint64_t pc;
    uint64_t flags;
} rs_cpu_state;

/* From the third argument of a signal handler, in which it is safe. */
rs_cpu_state rs_interrupted_state(const void *context);
