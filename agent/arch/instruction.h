/* One machine instruction, reduced to what bears on addresses. Each processor's folder has the decoder. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_NO_REGISTER 0xFF

/* Up to RS_OP_TEST, these give target a value made of left and source. */
typedef enum rs_operation {
    RS_OP_OTHER, /* whatever it writes becomes unknown */
    RS_OP_MOVE,
    RS_OP_ADDRESS,
    RS_OP_ADD,
    RS_OP_SUBTRACT,
    RS_OP_AND,
    RS_OP_OR,
    RS_OP_XOR,
    RS_OP_INSERT, /* the immediate replaces the 16 bits at source.shift */
    RS_OP_SHIFT_LEFT,
    RS_OP_SHIFT_RIGHT,
    RS_OP_SHIFT_SIGNED,
    RS_OP_COMPARE, /* a subtraction whose flags are known */
    RS_OP_TEST,    /* likewise an "and" */
    RS_OP_PADDING,
    RS_OP_BRANCH, /* on a condition of the flags, or of source if that is a register */
    RS_OP_JUMP,   /* to a fixed place */
    RS_OP_LEAVE   /* any other change of course, and what the decoder does not know */
} rs_operation;

/* One more than each of these is its opposite. */
typedef enum rs_condition {
    RS_IF_OVERFLOW = 0,
    RS_IF_BELOW = 2,
    RS_IF_ZERO = 4,
    RS_IF_BELOW_OR_EQUAL = 6,
    RS_IF_NEGATIVE = 8,
    RS_IF_PARITY = 10,
    RS_IF_LESS = 12,
    RS_IF_LESS_OR_EQUAL = 14
} rs_condition;

/* Some bits of a register, widened to 64 and then shifted left. */
typedef struct rs_operand {
    uint8_t number; /* or RS_NO_REGISTER */
    uint8_t first_bit;
    uint8_t bits; /* 0 for the whole register */
    uint8_t shift;
    bool is_signed;
} rs_operand;

typedef struct rs_instruction {
    int64_t immediate; /* the source, if that is no register; the distance of a branch or jump from its end */
    int32_t displacement;
    uint32_t written; /* a bit for each register */
    int16_t advance;  /* added to base after the access */
    uint8_t length;
    uint8_t operation; /* rs_operation */
    uint8_t target;
    uint8_t left, base; /* RS_NO_REGISTER counts as 0 */
    rs_operand source, index;
    uint8_t bytes;     /* that it reads or writes at base + index + displacement; 0 if none */
    uint8_t condition; /* rs_condition */
    bool wide;         /* the operation has 64 bits, not 32 */
    bool loads, stores;
    bool ordered; /* an acquire or a release, as AArch64 has for a volatile field */
    bool sets_flags;
} rs_instruction;

/* Loads what the decoder needs; false if that is missing. Call it before anything else in arch/ decodes. */
bool rs_instructions_open(void);

/* False if the bytes are no instruction. */
bool rs_instruction_decode(const uint8_t *code, size_t available, rs_instruction *instruction);
