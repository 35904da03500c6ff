/* Waiting for another thread without sleeping. */
#pragma once

#include "processor.h"

/* Call it once in each turn of such a loop. It orders no memory. */
static inline void rs_spin_pause(void) {
    __asm__ volatile(RS_PAUSE_INSTRUCTION);
}
