/* Timers on a thread's CPU clock, and the real-time signal that they send to that thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RS_NO_TIMER (-1)
#define RS_REGISTERS 16

/* The interrupted thread's state. Registers are in encoding order: rax, rcx, rdx, rbx, rsp, rbp, rsi, ... */
typedef struct rs_cpu_state {
    uint64_t registers[RS_REGISTERS];
    uint64_t pc;
    uint64_t flags;
} rs_cpu_state;

/* From the third argument of a signal handler. */
rs_cpu_state rs_interrupted_state(const void *context);

typedef struct rs_tick {
    int32_t tid;
    uint32_t serial; /* as given to rs_timer_start */
    uint32_t missed; /* periods that passed without a signal of their own */
    int cpu;         /* -1 if unknown */
} rs_tick;

/* Runs in the signal handler. errno is restored afterwards. */
typedef void rs_tick_handler(const rs_tick *tick, const rs_cpu_state *state);

/* Takes a real-time signal that nobody handles, ignores or blocks, unless we still hold one. False if none
 * is free. The signal is never given back: one that is still pending would then kill the process. */
bool rs_signal_claim(rs_tick_handler *handler);

/* False once somebody has put another handler in place of ours. */
bool rs_signal_held(void);

/* Returns the timer, or RS_NO_TIMER with errno set. It fires first at a random point of the period. */
int rs_timer_start(int32_t tid, uint32_t serial, uint64_t period_ns);
void rs_timer_stop(int timer);

/* Each timer counts against the user's limit of pending signals. This is the share that we may take. */
uint32_t rs_timer_allowance(void);

int32_t rs_own_tid(void);
