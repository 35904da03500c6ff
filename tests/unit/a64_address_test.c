/* The aarch64 decoder, on any processor, against instructions from GNU's assembler with known addresses. */
#include "listing_use.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAP 0x700000000

static bool in_heap(uintptr_t address) {
    return address >= HEAP && address < HEAP + 0x100000000;
}

/* x6, x7 and x10 point into the heap, and x9 does so as a compressed reference. x4 holds the int -2. */
static const rs_cpu_state registers = {.registers = {[0] = 77,
                                                     [1] = 5,
                                                     [2] = 100,
                                                     [3] = 8,
                                                     [4] = 0x1234FFFFFFFE,
                                                     [6] = HEAP + 0x1000,
                                                     [7] = HEAP + 0x2000,
                                                     [9] = (HEAP + 0x3000) / 8,
                                                     [10] = HEAP + 0x4000,
                                                     [31] = 0x7ffc0000}};

/* Assembles two pieces of code, and asks about an interrupt between them. Label 8 is there, and 9 at the end.
 */
static rs_use use_with(const char *before, const char *after, uint64_t flags) {
    char command[1024];
    (void)snprintf(
        command, sizeof command,
        "f=$(mktemp) && echo '.word 8f - 7f; 7: %s; 8: %s; ret; 9:' |"
        " aarch64-linux-gnu-as -march=armv8.4-a+sve -o $f && aarch64-linux-gnu-objcopy -O binary $f &&"
        " cat $f; rm $f",
        before, after);
    FILE *assembler = popen(command, "r");
    assert_non_null(assembler);
    uint32_t words[64] = {0};
    size_t count = fread(words, sizeof *words, sizeof words / sizeof *words, assembler);
    pclose(assembler);
    assert_true(count >= 2);

    rs_listing listing = {(const uint8_t *)(words + 1), (count - 1) * sizeof *words, words[0], true};
    rs_cpu_state state = registers;
    state.flags = flags;
    return listing_use(&listing, &state, true, in_heap);
}

#define USE(before, after) use_with(before, after, 0)
#define EXPECT(expected, before, after) assert_int_equal(USE(before, after).address, expected)

static void computes_each_form_of_address(void **state) {
    (void)state;
    EXPECT(HEAP + 0x1010, "ldr x0, [x6, 16]", "");
    EXPECT(HEAP + 0x0FF8, "ldur x0, [x6, -8]", "");
    EXPECT(HEAP + 0x1028, "ldr x0, [x6, x1, lsl 3]", "");
    EXPECT(HEAP + 0x0FF8, "ldr w0, [x6, w4, sxtw 2]", "");
    EXPECT(HEAP + 0x2020, "", "stp q0, q1, [x7, 32]!");
    EXPECT(HEAP + 0x2000, "", "ld1 {v0.16b, v1.16b}, [x7], 32");
    assert_int_equal(USE("ldrsh w0, [x6]", "").bytes, 2);
    assert_int_equal(USE("stp q0, q1, [x6]", "").bytes, 32);
}

static void tells_reads_from_writes(void **state) {
    (void)state;
    assert_false(USE("ldar w0, [x6]", "").stores);
    assert_false(USE("stlr w0, [x6]", "").loads);
    assert_true(USE("stlr w0, [x6]", "").ordered);
    assert_false(USE("str x0, [x6]", "").ordered);
    assert_true(USE("ldaddal w0, w1, [x6]", "").stores);
    assert_true(USE("ldaxr w0, [x6]", "add w0, w0, 1; stlxr w8, w0, [x6]").stores);
    assert_false(USE("ldr w0, [x6, 12]", "str w0, [x6, 16]").stores);
    assert_true(USE("str w0, [x6, 12]; dmb ish", "").stores);
}

static void passes_over_the_bounds_check_of_a_far_element(void **state) {
    (void)state;
    const char *check = "ldr w2, [x6, 12]; cmp w1, w2; b.hs 9f";
    EXPECT(HEAP + 0x81010, check, "mov w3, 0x20000; add x11, x6, w3, sxtw 2; ldr w0, [x11, 16]");
    EXPECT(HEAP + 0x81010, check, "mov w3, 0x20000; add x11, x6, 16; ldr w0, [x11, w3, sxtw 2]");
    EXPECT(HEAP + 0x100C, check, "add x11, x6, w1, sxtw 2; ldr w0, [x11, 16]");
    EXPECT(HEAP + 0x100C, check, "mov w3, 0x20000; add x11, x7, w3, sxtw 2; ldr w0, [x11, 16]");
}

static void ignores_what_touches_nothing(void **state) {
    (void)state;
    EXPECT(0, "add x0, x6, 8; prfm pstl1keep, [x6, 192]", "prfum pldl1keep, [x7, -1]; ldr x0, 8b");
}

static void undoes_and_redoes_arithmetic(void **state) {
    (void)state;
    EXPECT(HEAP + 0x0FE0, "ldr x0, [x6]; add x6, x6, 32", "");
    EXPECT(HEAP + 0x0FF0, "ldp x0, x1, [x6], 16", "");
    EXPECT(HEAP + 0x1000, "ldr x0, [x6, 8]!", "");
    EXPECT(HEAP + 0x1020, "ldr x0, [x6, w1, sxtw 3]; add w1, w1, 1", "");
    EXPECT(HEAP + 0x300C, "lsl x11, x9, 3; ldr w11, [x11, 12]", "");
    EXPECT(HEAP + 0x300C, "add x11, x27, x9, lsl 3; ldr w11, [x11, 12]", "");
    EXPECT(HEAP + 0x4008, "mov x10, x11; ldr x11, [x11, 8]", "");
    EXPECT(HEAP + 0x1014, "", "sbfiz x11, x1, 2, 32; ldr w0, [x6, x11]");
    EXPECT(HEAP + 0x5000, "", "mov x11, 0x5000; movk x11, 7, lsl 32; ldr w0, [x11]");
    EXPECT(HEAP + 0x1004, "", "and w2, w2, 7; ldrb w0, [x6, x2]");
    EXPECT(HEAP + 0x1000, "", "lsl x11, x6, 16; orr x11, x11, 0xe000; lsr x11, x11, 16; ldr w0, [x11]");
}

static void never_uses_a_register_that_was_lost(void **state) {
    (void)state;
    EXPECT(0, "ldr x6, [x6, 16]", "");
    EXPECT(0, "ldp x0, x6, [x6]", "");
    EXPECT(0, "ldr w0, [x6]; add x6, x6, x6", "");
    EXPECT(0, "ldr w0, [x6]; csel x6, x6, x7, ne", "");
    EXPECT(0, "ldr w0, [x6, x1]; fmov x1, d0", "");
    EXPECT(0, "ldr w0, [x6, x1]; stxr w1, x0, [sp]", "");
    EXPECT(0, "ldr w0, [x6, x1]; incw x1", "");
    EXPECT(0, "ld1 {v0.16b}, [x6], x1", "");
    EXPECT(0, "", "ldr x6, [sp]; ldr w0, [x6]");
}

static void stays_on_the_path_that_is_certain(void **state) {
    (void)state;
    EXPECT(0, "ldr w0, [x6]; blr x0", "");
    EXPECT(0, "ldr w0, [x6]; b 9f", "");
    EXPECT(0, "", "b 9f; ldr w0, [x6]");
    EXPECT(0, "b.eq 8f; ldr w0, [x6]", "");
    EXPECT(0, "tbz w0, 3, 8f; ldr w0, [x6]", "");
    EXPECT(0, "adr x8, 8f; ldr w0, [x6]", "");
    EXPECT(0, "ldr w0, [x6]; 1: add w0, w0, 1", "b 1b");
    EXPECT(HEAP + 0x2000, "", "b 1f; ldr w0, [x6]; 1: ldr w0, [x7]");
    EXPECT(HEAP + 0x1000, "1: ldr w0, [x6]", "b 1b");
}

static void decides_branches_from_what_is_known(void **state) {
    (void)state;
    EXPECT(HEAP + 0x1000, "", "b.eq 9f; ldr w0, [x6]");
    assert_int_equal(use_with("", "b.eq 9f; ldr w0, [x6]", RS_FLAG_ZERO).address, 0);
    assert_int_equal(use_with("", "b.hs 9f; ldr w0, [x6]", RS_FLAG_CARRY).address, 0);
    EXPECT(HEAP + 0x1000, "", "cmp w1, w2; b.hs 9f; ldr w0, [x6]");
    EXPECT(0, "", "cmp w2, w1; b.hs 9f; ldr w0, [x6]");
    EXPECT(HEAP + 0x1000, "", "cmp w1, w4; b.le 9f; ldr w0, [x6]");
    EXPECT(0, "", "cmp w1, w4; b.ls 9f; ldr w0, [x6]");
    EXPECT(0, "", "cbz x11, 9f; ldr w0, [x6]");
    EXPECT(HEAP + 0x1000, "", "cbz x6, 9f; tbnz w1, 1, 9f; ldr w0, [x6]");
    EXPECT(HEAP + 0x2000, "", "cbnz x6, 1f; ldr w0, [x6]; 1: ldr w0, [x7]");
    EXPECT(0, "", "tbnz x6, 33, 9f; ldr w0, [x6]");
    EXPECT(0, "", "fcmp d0, d1; b.eq 9f; ldr w0, [x6]");
    EXPECT(0, "", "ldr w1, [sp]; cbz w1, 9f; ldr w0, [x6]");
    EXPECT(HEAP + 0x1004, "1: ldr w0, [x6, x1]; blr x0", "subs x1, x1, 1; b.ne 1b");
    EXPECT(0, "1: ldr w0, [x6, x1]; blr x0", "subs x1, x1, 5; b.ne 1b");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(computes_each_form_of_address),
                                       cmocka_unit_test(tells_reads_from_writes),
                                       cmocka_unit_test(passes_over_the_bounds_check_of_a_far_element),
                                       cmocka_unit_test(ignores_what_touches_nothing),
                                       cmocka_unit_test(undoes_and_redoes_arithmetic),
                                       cmocka_unit_test(never_uses_a_register_that_was_lost),
                                       cmocka_unit_test(stays_on_the_path_that_is_certain),
                                       cmocka_unit_test(decides_branches_from_what_is_known)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
