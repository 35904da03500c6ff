/* The x86-64 decoder, against assembled instructions with known addresses. */
#include "listing_use.h"

#include "unit.h"

#ifdef __x86_64__

#define HEAP 0x700000000
#define ZERO_FLAG 0x40

static bool in_heap(uintptr_t address) {
    return address >= HEAP && address < HEAP + 0x100000000;
}

/* rsi, rdi and r10 point into the heap, and r9 does so as a compressed reference. */
static const rs_cpu_state registers = {.registers = {[0] = 77,
                                                     [1] = 5,
                                                     [2] = 100,
                                                     [3] = 8,
                                                     [4] = 0x7ffc0000,
                                                     [6] = HEAP + 0x1000,
                                                     [7] = HEAP + 0x2000,
                                                     [9] = (HEAP + 0x3000) / 8,
                                                     [10] = HEAP + 0x4000}};

static rs_use use_in(const uint8_t *begin, const uint8_t *pc, const uint8_t *end, uint64_t flags, bool java) {
    rs_cpu_state state = registers;
    state.flags = flags;
    return listing_use(&(rs_listing){begin, (size_t)(end - begin), (size_t)(pc - begin), true}, &state, java,
                       in_heap);
}

/* Assembles two pieces of code as data, and asks about an interrupt between them. */
#define USE_WITH(before, after, flags, java)                                                           \
    __extension__({                                                                                    \
        const uint8_t *begin, *pc, *end;                                                               \
        __asm__("lea 7f(%%rip), %0; lea 8f(%%rip), %1; lea 9f(%%rip), %2\n"                            \
                ".pushsection .rodata\n.intel_syntax noprefix\n7: " before "\n8: " after "\nret\n9:\n" \
                ".att_syntax\n.popsection"                                                             \
                : "=r"(begin), "=r"(pc), "=r"(end));                                                   \
        use_in(begin, pc, end, flags, java);                                                           \
    })
#define USE(before, after) USE_WITH(before, after, 0, true)
#define EXPECT(expected, before, after) assert_int_equal(USE(before, after).address, expected)

static void computes_each_form_of_address(void **state) {
    (void)state;
    EXPECT(HEAP + 0x1010, "mov rax, [rsi+16]", "");
    EXPECT(HEAP + 0x0FF8, "mov rax, [rsi-8]", "");
    EXPECT(HEAP + 0x1038, "mov rax, [rsi+rcx*8+16]", "");
    EXPECT(HEAP + 0x300C, "mov eax, [r12+r9*8+12]", "");
    EXPECT(HEAP + 0x300C, "cmp dword ptr [r9*8+12], 0", "");
    EXPECT(HEAP + 0x2040, "vmovdqu64 zmm0, [rdi+64]", "");
    EXPECT(HEAP + 0x2000, "", "rep stosq");
    assert_int_equal(USE("movzx eax, word ptr [rsi]", "").bytes, 2);
    assert_int_equal(USE("vmovdqu [rsi], ymm1", "").bytes, 32);
}

static void tells_reads_from_writes(void **state) {
    (void)state;
    assert_false(USE("cmp [rsi], eax", "").stores);
    assert_false(USE("mov [rsi], eax", "").loads);
    assert_true(USE("lock xadd [rsi], eax", "").stores);
    assert_true(USE("mov eax, [rsi+12]", "inc eax; mov [rsi+12], eax").stores);
    assert_false(USE("mov eax, [rsi+12]", "mov [rsi+16], eax").stores);
    assert_true(USE("mov [rsi+12], eax; lock add dword ptr [rsp-64], 0", "").stores);
}

static void prefers_the_instruction_before(void **state) {
    (void)state;
    EXPECT(HEAP + 0x2000, "mov eax, [rsi]; mov edx, [rdi]", "mov eax, [r10]");
    EXPECT(HEAP + 0x4000, "mov eax, [rsp]", "mov eax, [r10]; mov eax, [rsi]");
}

static void passes_over_the_bounds_check_of_a_far_element(void **state) {
    (void)state;
    EXPECT(HEAP + 0x81010, "cmp ecx, [rsi+12]; jae 9f", "mov ebx, 0x20000; mov eax, [rsi+rbx*4+16]");
    EXPECT(HEAP + 0x100C, "cmp ecx, [rsi+12]; jae 9f", "mov eax, [rsi+rcx*4+16]");
    EXPECT(HEAP + 0x200C, "cmp ecx, [rdi+12]; jae 9f", "mov ebx, 0x20000; mov eax, [rsi+rbx*4+16]");
}

static void ignores_what_touches_nothing(void **state) {
    (void)state;
    EXPECT(0, "lea rax, [rsi+8]; prefetchw [rsi+192]", "nop dword ptr [rsi]; prefetchnta [rdi]");
    EXPECT(0, "mov rax, fs:[rsi]", "vpgatherdd ymm0, [rsi+ymm1*4], ymm2");
    EXPECT(0, "bt [rsi], rdx", "");
}

static void undoes_and_redoes_arithmetic(void **state) {
    (void)state;
    EXPECT(HEAP + 0x0FE0, "mov rax, [rsi]; add rsi, 32", "");
    EXPECT(HEAP + 0x1020, "mov rax, [rsi+rcx*8]; inc ecx", "");
    EXPECT(HEAP + 0x1028, "movsxd r11, ecx; mov r11, [rsi+r11*8]", "");
    EXPECT(HEAP + 0x300C, "lea r11, [r12+r9*8]; mov r11d, [r11+12]", "");
    EXPECT(HEAP + 0x4008, "mov r10, r11; mov r11, [r11+8]", "");
    EXPECT(HEAP + 0x3010, "", "mov r11d, r9d; shl r11, 3; mov eax, [r11+16]");
    EXPECT(HEAP + 0x1004, "", "and edx, 7; xor eax, eax; add rax, rdx; mov al, [rsi+rax]");
}

static void never_uses_a_register_that_was_lost(void **state) {
    (void)state;
    EXPECT(0, "mov rsi, [rsi+16]", "");
    EXPECT(0, "mov eax, [rsi+rcx*4]; mov cl, 5", "");
    EXPECT(0, "mov eax, [rsi+rbx*4]; mov bh, 0", "");
    EXPECT(0, "mov ebx, [rsi+rdx*4]; cqo", "");
    EXPECT(0, "mov eax, [rsi]; add rsi, rsi", "");
    EXPECT(0, "mov eax, [rsi]; cmovne rsi, rdi", "");
    EXPECT(0, "movsq", "");
    EXPECT(0, "", "mov rsi, [rsp]; mov eax, [rsi]");
    assert_int_equal(USE_WITH("mov rax, [rsi+rcx*8]; inc ecx", "", 0, false).address, 0);
}

static void stays_on_the_path_that_is_certain(void **state) {
    (void)state;
    EXPECT(0, "mov eax, [rsi]; call rax", "");
    EXPECT(0, "mov eax, [rsi]; jmp 9f", "");
    EXPECT(0, "", "jmp 9f; mov eax, [rsi]");
    EXPECT(0, "je 8f; mov eax, [rsi]", "");
    EXPECT(0, "mov eax, [rsi]; 1: inc eax", "jmp 1b");
    EXPECT(HEAP + 0x2000, "", "jmp 1f; mov eax, [rsi]; 1: mov eax, [rdi]");
    EXPECT(0, "jne 8f; .fill 300, 1, 0x90; mov eax, [rsi]", "");
    EXPECT(0, "mov eax, [rsi]", "ret; .fill 300, 1, 0x90; jmp 8b");
    EXPECT(HEAP + 0x1000, "1: mov eax, [rsi]", "jmp 1b");
    /* The constant holds the bytes of a jump to the program counter. */
    EXPECT(HEAP + 0x1000, "mov eax, 0x02740000; mov eax, [rsi]", "");
}

static void decides_branches_from_what_is_known(void **state) {
    (void)state;
    EXPECT(HEAP + 0x1000, "", "je 9f; mov eax, [rsi]");
    assert_int_equal(USE_WITH("", "je 9f; mov eax, [rsi]", ZERO_FLAG, true).address, 0);
    EXPECT(HEAP + 0x1014, "", "cmp ecx, edx; jae 9f; mov eax, [rsi+rcx*4]");
    EXPECT(0, "", "cmp edx, ecx; jae 9f; mov eax, [rsi+rdx*4]");
    EXPECT(HEAP + 0x1000, "", "cmp ecx, -1; jle 9f; mov eax, [rsi]");
    EXPECT(0, "", "cmp ecx, -1; jbe 9f; mov eax, [rsi]");
    EXPECT(0, "", "test r11, r11; je 9f; mov eax, [rsi]");
    EXPECT(0, "", "cmp eax, [rsp]; jne 9f; mov eax, [rsi]");
    EXPECT(HEAP + 0x1018, "1: mov eax, [rsi+rcx*4]; call rax", "inc ecx; cmp ecx, edx; jl 1b");
    EXPECT(0, "1: mov eax, [rsi+rcx*4]; call rax", "inc ecx; cmp ecx, 6; jl 1b");
    EXPECT(0, "", "sub ecx, 5; je 9f; mov eax, [rsi]");
}

static void follows_a_branch_that_is_sure_to_be_taken(void **state) {
    (void)state;
    EXPECT(HEAP + 0x2000, "", "test ecx, ecx; jne 1f; mov eax, [rsi]; 1: mov eax, [rdi]");
    EXPECT(HEAP + 0x4000, "", "jne 1f; ret; 1: cmp ecx, edx; jl 2f; mov eax, [rsi]; 2: mov eax, [r10]");
    EXPECT(HEAP + 0x2000, "1: mov eax, [rsi]; call rax", "cmp ecx, 5; jl 1b; mov eax, [rdi]");
    EXPECT(0, "", "cmp eax, [rsp]; jne 1f; mov eax, [rsi]; 1: mov eax, [rdi]");
    /* After a volatile store that ends an else, nothing tells which way the thread came. */
    EXPECT(HEAP + 0x100E,
           "1: test edx, edx; jne 2f; mov [rsi+12], bx; jmp 8f; 2: mov [rsi+14], bx;"
           "lock add dword ptr [rsp-64], 0",
           "inc ecx; cmp ecx, edx; jl 1b");
}

static void is_not_misled_by_the_tail_of_a_constant(void **state) {
    (void)state;
    /* Its last two bytes read as mov eax, [rsi]. */
    EXPECT(0, "movabs rax, 0x068b000000000000", "");
}

static int open_decoder(void **state) {
    (void)state;
    return rs_instructions_open() ? 0 : -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(computes_each_form_of_address),
                                       cmocka_unit_test(tells_reads_from_writes),
                                       cmocka_unit_test(prefers_the_instruction_before),
                                       cmocka_unit_test(passes_over_the_bounds_check_of_a_far_element),
                                       cmocka_unit_test(ignores_what_touches_nothing),
                                       cmocka_unit_test(undoes_and_redoes_arithmetic),
                                       cmocka_unit_test(never_uses_a_register_that_was_lost),
                                       cmocka_unit_test(stays_on_the_path_that_is_certain),
                                       cmocka_unit_test(decides_branches_from_what_is_known),
                                       cmocka_unit_test(follows_a_branch_that_is_sure_to_be_taken),
                                       cmocka_unit_test(is_not_misled_by_the_tail_of_a_constant)};
    return cmocka_run_group_tests(tests, open_decoder, NULL);
}

#else

static void needs_its_processor(void **state) {
    (void)state;
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(needs_its_processor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
