/* The processor's own counter, which is cheaper than any clock. The reader finds its rate: that may be so low
 * that a short section takes no tick at all. */
#pragma once

#include <stdint.h>

/* Defined by whoever links this in: the agent has one for each processor. */
uint64_t rs_ticks(void);

/* Two CPUs may disagree by a few ticks, so an interval can appear to run backwards. */
static inline uint64_t rs_ticks_between(uint64_t begin, uint64_t end) {
    return end > begin ? end - begin : 0;
}
