/* A64's instructions that compute in the general registers. */
#include "arch/aarch64/encoding.h"

static unsigned width_of(const rs_instruction *step) {
    return step->wide ? 64 : 32;
}

static void set_target(rs_instruction *into, uint8_t number) {
    into->target = number;
    rs_mark_written(into, number);
}

/* Where the target may be the stack pointer, it is not in the form that sets the flags. */
static void set_target_or_sp(uint32_t word, rs_instruction *into) {
    set_target(into,
               into->sets_flags ? rs_register_or_zero(word, RS_A64_RD) : rs_register_or_sp(word, RS_A64_RD));
}

static rs_operation add_or_subtract(uint32_t word, rs_instruction *into) {
    into->sets_flags = rs_bits(word, 29, 1);
    if (!rs_bits(word, 30, 1))
        return RS_OP_ADD;
    return into->sets_flags ? RS_OP_COMPARE : RS_OP_SUBTRACT;
}

static rs_operation logical(uint32_t word, rs_instruction *into) {
    static const rs_operation operations[] = {RS_OP_AND, RS_OP_OR, RS_OP_XOR, RS_OP_TEST};
    rs_operation operation = operations[rs_bits(word, 29, 2)];
    into->sets_flags = operation == RS_OP_TEST;
    into->left = rs_register_or_zero(word, RS_A64_RN);
    return operation == RS_OP_OR && into->left == RS_NO_REGISTER ? RS_OP_MOVE : operation;
}

/* A run of ones, rotated within an element of 2 to 64 bits that repeats. 0 for a reserved encoding. */
static uint64_t bit_pattern(uint32_t word) {
    unsigned size_code = rs_bits(word, 22, 1) << 6 | (~rs_bits(word, 10, 6) & 63);
    if (size_code < 2)
        return 0;
    unsigned size = 1U << (31 - __builtin_clz(size_code));
    unsigned ones = rs_bits(word, 10, 6) % size + 1;
    if (ones == size)
        return 0;
    uint64_t pattern = (UINT64_C(1) << ones) - 1;
    for (unsigned filled = size; filled < 64; filled *= 2)
        pattern |= pattern << filled;
    unsigned rotation = rs_bits(word, 16, 6);
    return pattern >> rotation | pattern << (64 - rotation) % 64;
}

static rs_operation move_wide(uint32_t word, rs_instruction *into) {
    enum { INVERTED, RESERVED, ZEROED, KEPT } form = rs_bits(word, 29, 2);
    into->source.shift = (uint8_t)(rs_bits(word, 21, 2) * 16);
    uint64_t bits = (uint64_t)rs_bits(word, 5, 16) << into->source.shift;
    into->immediate = (int64_t)(form == INVERTED ? ~bits : bits);
    into->left = into->target;
    return form == RESERVED ? RS_OP_LEAVE : form == KEPT ? RS_OP_INSERT : RS_OP_MOVE;
}

/* Shifts by a constant and widenings are all written as this. */
static rs_operation move_bits(uint32_t word, rs_instruction *into) {
    unsigned rotation = rs_bits(word, 16, 6);
    unsigned last_bit = rs_bits(word, 10, 6);
    if (rotation >= width_of(into) || last_bit >= width_of(into))
        return RS_OP_LEAVE;
    bool extracts = last_bit >= rotation;
    unsigned first_bit = extracts ? rotation : 0;
    into->source = (rs_operand){.number = rs_register_or_zero(word, RS_A64_RN),
                                .first_bit = (uint8_t)first_bit,
                                .bits = (uint8_t)((last_bit + 1 - first_bit) % 64),
                                .shift = (uint8_t)(extracts ? 0 : width_of(into) - rotation),
                                .is_signed = !rs_bits(word, 30, 1)};
    bool keeps_other_bits = rs_bits(word, 29, 1);
    return keeps_other_bits ? RS_OP_OTHER : RS_OP_MOVE;
}

rs_operation rs_a64_with_immediate(uint32_t word, rs_instruction *into) {
    enum { ADD = 2, ADD_WITH_TAG, LOGICAL, MOVE_WIDE, BIT_FIELD } group = rs_bits(word, 23, 3);
    into->wide = rs_bits(word, 31, 1);
    if (group == ADD || group == LOGICAL) {
        into->left = rs_register_or_sp(word, RS_A64_RN);
        into->immediate =
            group == ADD ? rs_bits(word, 10, 12) << rs_bits(word, 22, 1) * 12 : (int64_t)bit_pattern(word);
        rs_operation operation = group == ADD ? add_or_subtract(word, into) : logical(word, into);
        set_target_or_sp(word, into);
        return operation;
    }
    set_target(into, rs_register_or_zero(word, RS_A64_RD));
    if (group == MOVE_WIDE)
        return move_wide(word, into);
    if (group == BIT_FIELD)
        return move_bits(word, into);
    return group == ADD_WITH_TAG ? RS_OP_LEAVE : RS_OP_OTHER;
}

/* False for a rotation. */
static bool take_shifted_register(uint32_t word, rs_instruction *into) {
    enum { LEFT, RIGHT, RIGHT_SIGNED, ROTATED } kind = rs_bits(word, 22, 2);
    unsigned count = rs_bits(word, 10, 6) % width_of(into);
    into->source =
        (rs_operand){.number = rs_register_or_zero(word, RS_A64_RM), .is_signed = kind == RIGHT_SIGNED};
    if (kind == LEFT) {
        into->source.shift = (uint8_t)count;
    } else if (count) {
        into->source.first_bit = (uint8_t)count;
        into->source.bits = (uint8_t)(width_of(into) - count);
    }
    return kind != ROTATED;
}

static rs_operation with_two_sources(uint32_t word, rs_instruction *into) {
    enum { UDIV = 2, SDIV, LSLV = 8, LSRV, ASRV, RORV, CRC32 = 16, LAST_CRC32 = 23 };
    unsigned opcode = rs_bits(word, 10, 6);
    into->source.number = rs_register_or_zero(word, RS_A64_RM);
    if (opcode >= LSLV && opcode <= ASRV)
        return (rs_operation)(RS_OP_SHIFT_LEFT + opcode - LSLV);
    return opcode == UDIV || opcode == SDIV || opcode == RORV || (opcode >= CRC32 && opcode <= LAST_CRC32)
               ? RS_OP_OTHER
               : RS_OP_LEAVE;
}

rs_operation rs_a64_with_registers(uint32_t word, rs_instruction *into) {
    into->wide = rs_bits(word, 31, 1);
    if ((word & 0x1FE00000) == 0x1A400000) { /* ccmp, ccmn */
        into->sets_flags = true;
        return RS_OP_OTHER;
    }
    if ((word & 0x1F200000) == 0x0B200000) { /* add, sub with an extended register */
        rs_operation operation = add_or_subtract(word, into);
        into->left = rs_register_or_sp(word, RS_A64_RN);
        into->source = rs_extended_register(word, rs_bits(word, 10, 3));
        set_target_or_sp(word, into);
        return operation;
    }
    set_target(into, rs_register_or_zero(word, RS_A64_RD));
    into->left = rs_register_or_zero(word, RS_A64_RN);
    if (!rs_bits(word, 28, 1)) { /* add, sub and logic with a shifted register, which bit 21 inverts */
        rs_operation operation = rs_bits(word, 24, 1) ? add_or_subtract(word, into) : logical(word, into);
        return take_shifted_register(word, into) && !rs_bits(word, 21, 1) ? operation : RS_OP_OTHER;
    }
    if ((word & 0x7FE00000) == 0x1AC00000)
        return with_two_sources(word, into);
    into->sets_flags = rs_bits(word, 29, 1);
    bool plain = (word & 0x1FE0FC00) == 0x1A000000 || /* adc, sbc */
                 (word & 0x1FE00000) == 0x1A800000 || /* csel and its kin */
                 (word & 0x7FFF0000) == 0x5AC00000 || /* rbit, rev, clz */
                 (word & 0x1F000000) == 0x1B000000;   /* multiplications */
    return plain ? RS_OP_OTHER : RS_OP_LEAVE;
}
