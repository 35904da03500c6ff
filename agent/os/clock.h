/* Clocks. All are safe in a signal handler. */
#pragma once

#include <stdint.h>
#include <time.h>

#define RS_MS UINT64_C(1000000)
#define RS_SECOND UINT64_C(1000000000)

static inline uint64_t rs_clock_read(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * RS_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t rs_now_ns(void) {
    return rs_clock_read(CLOCK_MONOTONIC);
}

static inline int64_t rs_wall_ms(void) {
    return (int64_t)(rs_clock_read(CLOCK_REALTIME) / RS_MS);
}

static inline uint64_t rs_thread_cpu_ns(void) {
    return rs_clock_read(CLOCK_THREAD_CPUTIME_ID);
}

static inline uint64_t rs_process_cpu_ns(void) {
    return rs_clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

/* May end early. */
static inline void rs_sleep(uint64_t nanoseconds) {
    const struct timespec time = {(time_t)(nanoseconds / RS_SECOND), (long)(nanoseconds % RS_SECOND)};
    nanosleep(&time, NULL);
}
