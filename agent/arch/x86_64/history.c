#include "arch/history.h"

#include "arch/x86_64/length.h"

#include <string.h>

/* Wrong starting points fall into step with the true one within a few instructions. */
#define RUN_UP 72
#define SHORT_RUN_UP 40
#define SHORT_REACH 130

/* The lengths of the instructions that could start in the bytes before an offset. */
typedef struct readings {
    size_t first;
    size_t sure_from; /* a true instruction that starts before this may be missing */
    uint8_t length[RUN_UP];
} readings;

/* One of any 15 bytes in a row starts an instruction, so following all 15 includes the true reading. */
static void read_up_to(const rs_listing *listing, size_t end, size_t run_up, readings *into) {
    *into = (readings){.first = end > run_up ? end - run_up : 0};
    size_t starts = into->first == 0 && listing->from_start ? 1 : RS_LONGEST_INSTRUCTION;
    into->sure_from = into->first + starts - 1;
    bool reached[RUN_UP + RS_LONGEST_INSTRUCTION] = {0};
    for (size_t i = 0; into->first + i < end; i++) {
        if (i >= starts && !reached[i])
            continue;
        size_t offset = into->first + i;
        into->length[i] = (uint8_t)rs_instruction_length(listing->code + offset, listing->size - offset);
        reached[i + into->length[i]] = true;
    }
}

/* Counts the readings that end at the offset, and gives the start of one. */
static unsigned endings(const readings *known, size_t offset, size_t *start) {
    unsigned count = 0;
    for (size_t length = 1; length <= RS_LONGEST_INSTRUCTION && known->first + length <= offset; length++) {
        if (known->length[offset - length - known->first] == length) {
            *start = offset - length;
            count++;
        }
    }
    return count;
}

/* The starts of the last instructions, latest first, after the program counter itself. */
typedef struct history {
    size_t starts[RS_TRACE_BEHIND + 1];
    unsigned count;
} history;

static bool may_start_instruction(const rs_listing *listing, size_t offset) {
    readings known;
    size_t start = 0;
    read_up_to(listing, offset, SHORT_RUN_UP, &known);
    /* A branch hint or a bnd prefix would stand before the opcode. */
    uint8_t before = offset ? listing->code[offset - 1] : 0;
    return offset <= known.sure_from || endings(&known, offset, &start) ||
           ((before == 0x2E || before == 0x3E || before == 0xF2) && endings(&known, offset - 1, &start));
}

/* If the jump at this offset leads into the history, what lies before its target need not have run. */
static void cut_at_jump(const rs_listing *listing, size_t jump, size_t target, history *past) {
    if (target > past->starts[0] || target <= past->starts[past->count])
        return;
    for (unsigned i = 0; i < past->count; i++) {
        if (past->starts[i] == target && may_start_instruction(listing, jump))
            past->count = i;
    }
}

/* Decoding all of a method would cost too much, so this looks for the opcodes of jumps. */
static void cut_at_long_jumps(const rs_listing *listing, uint8_t opcode, history *past) {
    const size_t length = opcode == 0x0F ? 6 : 5;
    const uint8_t *code = listing->code;
    for (size_t offset = 0; past->count && offset + length <= listing->size; offset++) {
        const uint8_t *found = memchr(code + offset, opcode, listing->size - length + 1 - offset);
        if (!found)
            return;
        offset = (size_t)(found - code);
        int32_t distance;
        memcpy(&distance, found + length - sizeof distance, sizeof distance);
        if (opcode != 0x0F || found[1] >> 4 == 0x8)
            cut_at_jump(listing, offset, offset + length + (size_t)distance, past);
    }
}

static void cut_at_short_jumps(const rs_listing *listing, history *past) {
    size_t earliest = past->starts[past->count];
    size_t offset = earliest > SHORT_REACH ? earliest - SHORT_REACH : 0;
    for (; past->count && offset < listing->pc + SHORT_REACH && offset + 2 <= listing->size; offset++) {
        uint8_t opcode = listing->code[offset];
        if (opcode >> 4 == 0x7 || opcode == 0xEB || (opcode >= 0xE0 && opcode <= 0xE3))
            cut_at_jump(listing, offset, offset + 2 + (size_t)(int8_t)listing->code[offset + 1], past);
    }
}

unsigned rs_history_read(const rs_listing *listing, rs_instruction steps[RS_TRACE_BEHIND]) {
    readings known;
    read_up_to(listing, listing->pc, RUN_UP, &known);
    history past = {.starts = {listing->pc}};
    for (; past.count < RS_TRACE_BEHIND; past.count++) {
        size_t *start = &past.starts[past.count + 1];
        rs_instruction *step = &steps[past.count];
        /* Padding comes before the places that are entered from afar. */
        if (endings(&known, past.starts[past.count], start) != 1 || *start < known.sure_from ||
            !rs_decode_at(listing, *start, step) || step->operation >= RS_OP_JUMP ||
            step->operation == RS_OP_PADDING)
            break;
    }
    cut_at_short_jumps(listing, &past);
    cut_at_long_jumps(listing, 0xE9, &past);
    cut_at_long_jumps(listing, 0x0F, &past);
    return past.count;
}
