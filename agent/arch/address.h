/* The address that an interrupted thread was waiting for, from its registers and the code around it. */
#pragma once

#include "arch/cpu_state.h"
#include "arch/trace.h"

typedef struct rs_use {
    uintptr_t address;
    uint8_t bytes;
    bool loads; /* these cover all that the trace does with the address, so a++ is both */
    bool stores;
    bool ordered;
    rs_turns turns; /* without an address: those to look again with, if the thread surely leaves the trace */
} rs_use;

/* Finds the nearest access to a wanted address that the thread made or is sure to make. It never guesses
 * a value from memory, nor the way of a branch. In Java code an index register is taken to hold 32 bits. */
bool rs_find_use(const rs_trace *trace, const rs_cpu_state *state, bool java,
                 bool (*wanted)(uintptr_t address), rs_use *use);
