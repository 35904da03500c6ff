/* The instructions that a thread must have run just before a program counter, and those that come next. */
#pragma once

#include "arch/history.h"

#define RS_TRACE_AHEAD 10

/* A trace goes round loops and past other branches. It goes the other way at each step ahead that has its bit
 * here. */
typedef uint16_t rs_turns;

typedef struct rs_trace {
    rs_instruction steps[RS_TRACE_BEHIND + RS_TRACE_AHEAD]; /* in the order in which they run */
    uint8_t behind;                                         /* so steps[behind] is at the program counter */
    uint8_t count;
    rs_turns turns;
} rs_trace;

/* Ahead, a branch's condition is that of leaving the trace. */
void rs_trace_build(const rs_listing *listing, rs_turns turns, rs_trace *trace);
