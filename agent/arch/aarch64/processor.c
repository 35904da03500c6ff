/* What only an AArch64 processor can be asked: its registers, its clock and its cache line. */
#include "arch/cache_line.h"
#include "arch/cpu_state.h"
#include "jni/ticks.h"

#include <stdatomic.h>
#include <ucontext.h>

rs_cpu_state rs_interrupted_state(const void *context) {
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
    rs_cpu_state state = {.pc = saved->pc, .flags = saved->pstate};
    for (int i = 0; i < RS_REGISTERS - 1; i++)
        state.registers[i] = saved->regs[i];
    state.registers[RS_REGISTERS - 1] = saved->sp;
    return state;
}

/* The counter runs at 24 MHz to 1 GHz, and is scaled to between 2.1 and 4.3 GHz, as x86-64's runs. Without
 * the barrier, it may be read long before the instructions that precede it have run. */
uint64_t rs_ticks(void) {
    uint64_t count;
    uint64_t hertz;
    __asm__ volatile("isb; mrs %0, cntvct_el0; mrs %1, cntfrq_el0" : "=r"(count), "=r"(hertz));
    /* It need not start at 0, and callers keep a flag in the top bit. */
    return count << __builtin_clz((uint32_t)hertz | 1) & INT64_MAX;
}

/* On some cores the kernel has to answer for the cache type register, so the answer is kept. */
unsigned rs_cache_line_bytes(void) {
    static _Atomic unsigned known; /* publishes nothing else */
    unsigned bytes = atomic_load_explicit(&known, memory_order_relaxed);
    if (!bytes) {
        uint64_t cache_type;
        __asm__("mrs %0, ctr_el0" : "=r"(cache_type));
        bytes = 4U << (cache_type >> 16 & 15);
        bytes = bytes < RS_LONGEST_LINE ? bytes : RS_LONGEST_LINE;
        atomic_store_explicit(&known, bytes, memory_order_relaxed);
    }
    return bytes;
}
