/* One x86-64 instruction, reduced to what bears on addresses. Zydis does the decoding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_LONGEST_INSTRUCTION 15
#define RS_NO_REGISTER 0xFF

typedef enum rs_operation {
    RS_OP_OTHER, /* whatever it writes becomes unknown */
    RS_OP_MOVE,
    RS_OP_EXTEND, /* from 32 to 64 bits, with the sign */
    RS_OP_ADDRESS,
    RS_OP_ADD,
    RS_OP_SUBTRACT,
    RS_OP_AND,
    RS_OP_XOR,
    RS_OP_SHIFT_LEFT,
    RS_OP_SHIFT_RIGHT,
    RS_OP_SHIFT_SIGNED,
    RS_OP_COMPARE,
    RS_OP_TEST,
    RS_OP_PADDING,
    RS_OP_BRANCH, /* on a condition */
    RS_OP_JUMP,   /* to a fixed place */
    RS_OP_LEAVE   /* any other change of course */
} rs_operation;

typedef struct rs_instruction {
    int64_t immediate; /* the source, if that is no register; the distance of a branch or jump */
    int32_t displacement;
    uint16_t written; /* a bit for each register */
    uint8_t length;
    uint8_t operation; /* rs_operation */
    uint8_t target, source;
    uint8_t base, index, scale;
    uint8_t bytes;     /* that it reads or writes in memory; 0 if none */
    uint8_t condition; /* a branch's, as it is encoded */
    bool wide;         /* the operation has 64 bits, not 32 */
    bool loads, stores;
    bool sets_flags;
} rs_instruction;

/* Loads Zydis, from beside the agent or else from the system. The rest may be called once it has. */
bool rs_instructions_open(void);

/* 0 if the bytes are no instruction. */
unsigned rs_instruction_length(const uint8_t *code, size_t available);
bool rs_instruction_decode(const uint8_t *code, size_t available, rs_instruction *instruction);
