/* The instructions that a thread must have run just before a program counter. Finding them depends on how the
 * processor encodes instructions, so each folder has its own way. */
#pragma once

#include "arch/instruction.h"

#define RS_TRACE_BEHIND 8

/* A copy of the code around the program counter. Jumps from outside it are not seen. */
typedef struct rs_listing {
    const uint8_t *code;
    size_t size;
    size_t pc;       /* an offset into code */
    bool from_start; /* an instruction is known to start at offset 0 */
} rs_listing;

static inline bool rs_decode_at(const rs_listing *listing, size_t offset, rs_instruction *into) {
    return offset < listing->size &&
           rs_instruction_decode(listing->code + offset, listing->size - offset, into);
}

/* Writes them latest first, and returns their number. It looks back only as far as the instructions can be
 * read in just one way, and no jump leads in. */
unsigned rs_history_read(const rs_listing *listing, rs_instruction steps[RS_TRACE_BEHIND]);
