/* The processor's time-stamp counter: a third of the cost of clock_gettime. The reader finds its rate. */
#pragma once

#include <stdint.h>

static inline uint64_t rs_ticks(void) {
    return __builtin_ia32_rdtsc();
}

/* Two CPUs may disagree by a few ticks, so an interval can appear to run backwards. */
static inline uint64_t rs_ticks_between(uint64_t begin, uint64_t end) {
    return end > begin ? end - begin : 0;
}
