/* The decoder, against the processor: compiled code runs one instruction at a time over protected memory,
 * so that page faults give every true address. The decoder is then asked at every instruction. */
#include "listing_use.h"
#include "os/memory.h"

#include "unit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORDS 4096
#define ARENA_BYTES (WORDS * sizeof(uint64_t))
#define MOST_STEPS 30000
#define REACH 2048
#define PLAIN __attribute__((noinline, no_sanitize("address", "undefined")))
#define STEPPED PLAIN __attribute__((section("stepped")))

#ifdef __x86_64__

/* The trap flag; the stack pointer first steps over the red zone. */
PLAIN static void run_in_steps(void (*work)(void)) {
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushf; orl $0x100, (%%rsp); popf; lea 128(%%rsp), %%rsp" ::
                         : "memory", "cc");
    work();
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushf; andl $~0x100, (%%rsp); popf; lea 128(%%rsp), %%rsp" ::
                         : "memory", "cc");
}

static void allow_one_instruction(uintptr_t pc) {
    (void)pc;
}

#else

/* There is no trap flag, so every instruction of the section but the next is replaced by a breakpoint. */
#define BREAKPOINT 0xD4200000
extern uint32_t __start_stepped[], __stop_stepped[];
static uint32_t original[1024];
static uint32_t *allowed;

static void put(uint32_t *place, uint32_t instruction) {
    *place = instruction;
    __builtin___clear_cache((char *)place, (char *)(place + 1));
}

static void allow_one_instruction(uintptr_t pc) {
    put(allowed, BREAKPOINT);
    allowed = (uint32_t *)pc;
    put(allowed, original[allowed - __start_stepped]);
}

static void run_in_steps(void (*work)(void)) {
    size_t count = (size_t)(__stop_stepped - __start_stepped);
    assert_true(count * sizeof *original <= sizeof original);
    uintptr_t page = (uintptr_t)__start_stepped & -(uintptr_t)getpagesize();
    assert_int_equal(
        mprotect((void *)page, (uintptr_t)__stop_stepped - page, PROT_READ | PROT_WRITE | PROT_EXEC), 0);
    memcpy(original, __start_stepped, count * sizeof *original);
    allowed = __start_stepped;
    for (size_t i = 0; i < count; i++)
        put(__start_stepped + i, BREAKPOINT);
    work();
    for (size_t i = 0; i < count; i++)
        put(__start_stepped + i, original[i]);
}

#endif

static uint64_t *arena;
static struct step {
    rs_cpu_state state; /* before the instruction */
    uintptr_t touched;
} steps[MOST_STEPS];
static volatile size_t step_count;
static volatile bool exposed;

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    steps[step_count - 1].touched = (uintptr_t)info->si_addr;
    exposed = mprotect(arena, ARENA_BYTES, PROT_READ | PROT_WRITE) == 0;
}

static void on_step(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    if (exposed)
        exposed = mprotect(arena, ARENA_BYTES, PROT_NONE) != 0;
    if (step_count == MOST_STEPS)
        abort();
    steps[step_count++] = (struct step){.state = rs_interrupted_state(context)};
    allow_one_instruction(steps[step_count - 1].state.pc);
}

STEPPED static void sort_by_insertion(void) {
    for (int i = 1; i < 50; i++) {
        uint64_t value = arena[i];
        int place = i;
        for (; place > 0 && arena[place - 1] > value; place--)
            arena[place] = arena[place - 1];
        arena[place] = value;
    }
}

STEPPED static void chase_and_count(void) {
    uint32_t *cells = (uint32_t *)arena;
    uint32_t index = 0;
    for (uint32_t i = 0; i < 400; i++) {
        index = (cells[index] + i) % (2 * WORDS);
        if (index & 8)
            ((uint8_t *)cells)[index * 3 + 1]++;
        else if (cells[index / 2] > cells[i])
            cells[i * 5] ^= index;
    }
}

STEPPED static void search_by_halves(void) {
    const int64_t *values = (const int64_t *)arena;
    for (int round = 0; round < 40; round++) {
        long low = 0;
        for (long high = WORDS; low < high;) {
            long middle = (low + high) >> 1;
            if (values[middle] < values[round])
                low = middle + 1;
            else
                high = middle;
        }
        arena[WORDS - 1 - round] = (uint64_t)low;
    }
}

static void record(void (*work)(void)) {
    unsigned seed = 5;
    for (size_t i = 0; i < WORDS; i++)
        arena[i] = (uint64_t)rand_r(&seed) << 33 ^ (uint64_t)rand_r(&seed);
    struct sigaction previous;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, &previous);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    step_count = 0;
    exposed = true;
    run_in_steps(work);
    sigaction(SIGSEGV, &previous, NULL);
    mprotect(arena, ARENA_BYTES, PROT_READ | PROT_WRITE);
}

static bool in_arena(uintptr_t address) {
    return address - (uintptr_t)arena < ARENA_BYTES;
}

static bool touched_near(size_t step, uintptr_t address) {
    for (size_t i = step > RS_TRACE_BEHIND ? step - RS_TRACE_BEHIND : 0;
         i < step + RS_TRACE_AHEAD && i < step_count; i++) {
        if (steps[i].touched == address)
            return true;
    }
    return false;
}

static void check(void (*work)(void)) {
    record(work);
    size_t found = 0;
    for (size_t i = 0; i < step_count; i++) {
        uint8_t code[2 * REACH];
        assert_true(rs_read_safely(code, steps[i].state.pc - REACH, sizeof code));
        rs_listing listing = {.code = code, .size = sizeof code, .pc = REACH};
        rs_use use = listing_use(&listing, &steps[i].state, false, in_arena);
        if (!use.address)
            continue;
        found++;
        if (!touched_near(i, use.address))
            fail_msg("step %zu, %zd bytes into the function, made no access to offset %zu", i,
                     (ssize_t)(steps[i].state.pc - (uintptr_t)work), use.address - (uintptr_t)arena);
    }
    print_message("%zu of %zu steps gave an address\n", found, step_count);
    assert_true(step_count > 1000 && found > step_count / 4);
}

static void every_address_was_really_touched(void **state) {
    (void)state;
    arena = rs_reserve(ARENA_BYTES);
    assert_non_null(arena);
    assert_true(rs_instructions_open());
    check(sort_by_insertion);
    check(chase_and_count);
    check(search_by_halves);
    rs_release(arena, ARENA_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_address_was_really_touched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
