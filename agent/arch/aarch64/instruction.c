/* A64 instructions: sorts them into groups, and decodes branches. SVE is not decoded. */
#include "arch/aarch64/encoding.h"

#include <string.h>

bool rs_instructions_open(void) {
    return true;
}

static void set_distance(rs_instruction *into, int32_t words) {
    into->immediate = (int64_t)words * RS_A64_LENGTH - RS_A64_LENGTH;
}

static rs_operation branch_on_flags(uint32_t word, rs_instruction *into) {
    /* eq, cs, mi, vs, hi, ge, gt. The lowest bit asks for the opposite, and the eighth pair means "always".
     */
    static const uint8_t conditions[] = {
        RS_IF_ZERO,     RS_IF_BELOW + 1,        RS_IF_NEGATIVE, RS_IF_OVERFLOW, RS_IF_BELOW_OR_EQUAL + 1,
        RS_IF_LESS + 1, RS_IF_LESS_OR_EQUAL + 1};
    set_distance(into, rs_signed_bits(word, 5, 19));
    if (rs_bits(word, 1, 3) == sizeof conditions)
        return RS_OP_JUMP;
    into->condition = (uint8_t)(conditions[rs_bits(word, 1, 3)] ^ rs_bits(word, 0, 1));
    return RS_OP_BRANCH;
}

/* cbz, cbnz, tbz, tbnz */
static rs_operation branch_on_register(uint32_t word, rs_instruction *into) {
    bool one_bit = rs_bits(word, 25, 1);
    bool unless_zero = rs_bits(word, 24, 1);
    set_distance(into, rs_signed_bits(word, 5, one_bit ? 14 : 19));
    into->condition = RS_IF_ZERO + unless_zero;
    into->source.number = rs_register_or_zero(word, RS_A64_RD);
    into->source.first_bit = (uint8_t)(one_bit ? rs_bits(word, 31, 1) * 32 + rs_bits(word, 19, 5) : 0);
    into->source.bits = one_bit ? 1 : rs_bits(word, 31, 1) ? 0 : 32;
    if (into->source.number == RS_NO_REGISTER)
        return unless_zero ? RS_OP_OTHER : RS_OP_JUMP;
    return RS_OP_BRANCH;
}

static rs_operation branch_or_system(uint32_t word, rs_instruction *into) {
    if ((word & 0xFC000000) == 0x14000000) {
        set_distance(into, rs_signed_bits(word, 0, 26));
        return RS_OP_JUMP;
    }
    if ((word & 0xFF000000) == 0x54000000)
        return branch_on_flags(word, into);
    if ((word & 0x7C000000) == 0x34000000)
        return branch_on_register(word, into);
    if (word == 0xD503201F) /* nop */
        return RS_OP_PADDING;
    bool barrier = (word & 0xFFFFF01F) == 0xD503301F;
    return barrier ? RS_OP_OTHER : RS_OP_LEAVE;
}

/* Of the floating-point and vector instructions, few touch the general registers or the flags. */
static rs_operation floating_or_vector(uint32_t word, rs_instruction *into) {
    enum { SCVTF = 2, UCVTF, FMOV_TO_VECTOR = 7 };
    bool scalar = (word & 0x5F000000) == 0x1E000000;
    bool converts = scalar && (!rs_bits(word, 21, 1) || !rs_bits(word, 10, 6));
    unsigned conversion = rs_bits(word, 16, 3);
    if ((converts && conversion != SCVTF && conversion != UCVTF && conversion != FMOV_TO_VECTOR) ||
        (word & 0xBFE0EC00) == 0x0E002C00) /* smov, umov */
        rs_mark_written(into, rs_register_or_zero(word, RS_A64_RD));
    into->sets_flags = (word & 0x5F203C00) == 0x1E202000 || /* fcmp */
                       (word & 0x5F200C00) == 0x1E200400 || /* fccmp */
                       (word & 0xFFFFFC00) == 0x1E7E0000;   /* fjcvtzs */
    return RS_OP_OTHER;
}

static rs_operation decode(uint32_t word, rs_instruction *into) {
    if (rs_bits(word, 26, 3) == 4)
        return rs_a64_with_immediate(word, into);
    if (rs_bits(word, 26, 3) == 5)
        return branch_or_system(word, into);
    if (rs_bits(word, 25, 3) == 5)
        return rs_a64_with_registers(word, into);
    if (rs_bits(word, 25, 3) == 7)
        return floating_or_vector(word, into);
    return rs_bits(word, 27, 1) ? rs_a64_load_or_store(word, into) : RS_OP_LEAVE;
}

bool rs_instruction_decode(const uint8_t *code, size_t available, rs_instruction *instruction) {
    uint32_t word;
    if (available < sizeof word)
        return false;
    memcpy(&word, code, sizeof word);
    *instruction = (rs_instruction){.length = RS_A64_LENGTH,
                                    .target = RS_NO_REGISTER,
                                    .left = RS_NO_REGISTER,
                                    .base = RS_NO_REGISTER,
                                    .source.number = RS_NO_REGISTER,
                                    .index.number = RS_NO_REGISTER};
    instruction->operation = (uint8_t)decode(word, instruction);
    return true;
}
