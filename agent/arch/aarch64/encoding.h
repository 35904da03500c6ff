/* What the parts of the A64 decoder share. An instruction is one 32-bit word; the groups and the fields are
 * those of the Arm Architecture Reference Manual's "A64 instruction set encoding". */
#pragma once

#include "arch/instruction.h"

#define RS_A64_LENGTH 4

/* Where the fields that name registers usually begin. */
enum { RS_A64_RD = 0, RS_A64_RN = 5, RS_A64_RT2 = 10, RS_A64_RM = 16 };

static inline uint32_t rs_bits(uint32_t word, unsigned first, unsigned count) {
    return word >> first & ((1U << count) - 1);
}

static inline int32_t rs_signed_bits(uint32_t word, unsigned first, unsigned count) {
    return (int32_t)(word << (32 - first - count)) >> (32 - count);
}

/* Number 31 is the stack pointer in some fields, and reads as zero in the others. */
static inline uint8_t rs_register_or_sp(uint32_t word, unsigned first) {
    return (uint8_t)rs_bits(word, first, 5);
}

static inline uint8_t rs_register_or_zero(uint32_t word, unsigned first) {
    uint8_t number = rs_register_or_sp(word, first);
    return number == 31 ? RS_NO_REGISTER : number;
}

static inline void rs_mark_written(rs_instruction *into, uint8_t number) {
    into->written |= number == RS_NO_REGISTER ? 0 : 1U << number;
}

/* The register Rm, widened as the "option" field says: uxtb, uxth, uxtw, uxtx, then the same with a sign. */
static inline rs_operand rs_extended_register(uint32_t word, unsigned shift) {
    return (rs_operand){.number = rs_register_or_zero(word, RS_A64_RM),
                        .bits = (uint8_t)((8U << rs_bits(word, 13, 2)) % 64),
                        .shift = (uint8_t)shift,
                        .is_signed = rs_bits(word, 15, 1)};
}

/* Each decodes one group, and returns RS_OP_LEAVE for what it does not know. */
rs_operation rs_a64_with_immediate(uint32_t word, rs_instruction *into);
rs_operation rs_a64_with_registers(uint32_t word, rs_instruction *into);
rs_operation rs_a64_load_or_store(uint32_t word, rs_instruction *into);
