/* Timers on a thread's CPU clock, and the real-time signal that they send to that thread. */
#pragma once

#include "arch/cpu_state.h"

#include <stdbool.h>
#include <stdint.h>

#define RS_NO_TIMER (-1)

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
/* Gives it another period, and a new random point. False with errno set. */
bool rs_timer_set(int timer, uint64_t period_ns);
void rs_timer_stop(int timer);

/* Each timer counts against the user's limit of pending signals. This is the share that we may take. */
uint32_t rs_timer_allowance(void);

/* rs_now_ns as of the kernel's last tick. It is never a system call, whatever the machine's clock. */
uint64_t rs_coarse_now_ns(void);

/* How many threads can be running, and so be sampled, at once. */
uint32_t rs_online_cpus(void);

int32_t rs_own_tid(void);
