/* What only an x86-64 processor can be asked: its registers, its clock and its cache line. */
#include "arch/cache_line.h"
#include "arch/cpu_state.h"
#include "jni/ticks.h"

#include <ucontext.h>

rs_cpu_state rs_interrupted_state(const void *context) {
    static const int order[RS_REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                            REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                            REG_R12, REG_R13, REG_R14, REG_R15};
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    rs_cpu_state state = {.pc = (uint64_t)saved[REG_RIP], .flags = (uint64_t)saved[REG_EFL]};
    for (int i = 0; i < RS_REGISTERS; i++)
        state.registers[i] = (uint64_t)saved[order[i]];
    return state;
}

uint64_t rs_ticks(void) {
    return __builtin_ia32_rdtsc();
}

/* Every x86-64 processor has lines of this size. */
unsigned rs_cache_line_bytes(void) {
    return 64;
}
