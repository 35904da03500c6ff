/* The signal handler, and the buffer in which it leaves what it saw for the agent's thread. */
#pragma once

#include "hotspot/object_sizes.h"
#include "os/cpu_timer.h"

#include <stddef.h>

#define RS_CAPTURED_OBJECTS (RS_REGISTERS * 3 / 4)
#define RS_CAPTURED_CODE 16

/* The first bytes at a place in the heap that a register pointed to. Not every one is an object. */
typedef struct rs_captured_object {
    uintptr_t start;
    char header[RS_LONGEST_ARRAY_HEADER];
} rs_captured_object;

/* All that could change before the agent's thread gets to it. A thread in Java code holds up any collector
 * that would reuse its objects' memory, so the headers belong to the registers. */
typedef struct rs_capture {
    rs_tick tick;
    rs_cpu_state state;
    uint64_t time_ns;
    uint64_t pause_count;
    bool chosen; /* selected through the Java API */
    bool has_code;
    uint8_t code[RS_CAPTURED_CODE]; /* at the program counter */
    uint32_t object_count;
    rs_captured_object objects[RS_CAPTURED_OBJECTS];
} rs_capture;

/* False without memory. */
bool rs_sampler_open(void);
/* Waits for handlers that are running. Signals that come later do nothing. */
void rs_sampler_close(void);

/* The rs_tick_handler. It takes no lock, allocates nothing and cannot fault. */
void rs_sampler_tick(const rs_tick *tick, const rs_cpu_state *state);

/* The captures since it was opened. */
uint64_t rs_sampler_count(void);

/* Hands over the captures that are waiting, oldest first. Returns how many found no room since last time. */
uint64_t rs_sampler_drain(void (*take)(const rs_capture *capture, void *argument), void *argument);
