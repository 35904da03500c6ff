/* Instructions of one length can simply be read backwards, up to a place that is entered from elsewhere. */
#include "arch/history.h"

#include "arch/aarch64/encoding.h"

#include <string.h>

/* Where the instruction at this offset may send a thread, as a distance; false if it names no such place. */
static bool leads_away(const rs_listing *listing, size_t offset, int64_t *distance) {
    uint32_t word;
    memcpy(&word, listing->code + offset, sizeof word);
    if ((word & 0x7C000000) == 0x14000000) { /* b, bl */
        *distance = (int64_t)rs_signed_bits(word, 0, 26) * RS_A64_LENGTH;
        return true;
    }
    if ((word & 0x9F000000) == 0x10000000) { /* adr, for a later jump through a register */
        *distance = (int64_t)rs_signed_bits(word, 5, 19) * RS_A64_LENGTH;
        return true;
    }
    rs_instruction step;
    if (rs_bits(word, 26, 3) != 5 || !rs_decode_at(listing, offset, &step))
        return false;
    *distance = step.immediate + RS_A64_LENGTH;
    return step.operation == RS_OP_BRANCH || step.operation == RS_OP_JUMP;
}

unsigned rs_history_read(const rs_listing *listing, rs_instruction steps[RS_TRACE_BEHIND]) {
    size_t first = listing->pc;
    for (rs_instruction *step = steps; step < steps + RS_TRACE_BEHIND; step++, first -= RS_A64_LENGTH) {
        /* Padding comes before the places that are entered from afar. */
        if (!rs_decode_at(listing, first - RS_A64_LENGTH, step) || step->operation >= RS_OP_JUMP ||
            step->operation == RS_OP_PADDING)
            break;
    }
    for (size_t offset = listing->pc % RS_A64_LENGTH; offset + RS_A64_LENGTH <= listing->size;
         offset += RS_A64_LENGTH) {
        int64_t distance = 0;
        if (!leads_away(listing, offset, &distance))
            continue;
        size_t entered = offset + (size_t)distance;
        if (entered > first && entered <= listing->pc)
            first = entered;
    }
    return (unsigned)((listing->pc - first) / RS_A64_LENGTH);
}
