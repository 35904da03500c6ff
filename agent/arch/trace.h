/* The instructions that a thread must have run just before a program counter, and those that come next. */
#pragma once

#include "arch/instruction.h"

#define RS_TRACE_BEHIND 8
#define RS_TRACE_AHEAD 10

/* A copy of the code around the program counter. Jumps from outside it are not seen. */
typedef struct rs_listing {
    const uint8_t *code;
    size_t size;
    size_t pc;       /* an offset into code */
    bool from_start; /* an instruction is known to start at offset 0 */
} rs_listing;

typedef struct rs_trace {
    rs_instruction steps[RS_TRACE_BEHIND + RS_TRACE_AHEAD]; /* in the order in which they run */
    uint8_t behind;                                         /* so steps[behind] is at the program counter */
    uint8_t count;
} rs_trace;

/* Looks back only as far as the instructions can be read in just one way, and no jump leads in.
 * Ahead it goes round loops and past other branches: a branch's condition is that of leaving the trace. */
void rs_trace_build(const rs_listing *listing, rs_trace *trace);
