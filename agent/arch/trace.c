#include "arch/trace.h"

void rs_trace_build(const rs_listing *listing, rs_turns turns, rs_trace *trace) {
    rs_instruction past[RS_TRACE_BEHIND];
    trace->turns = turns;
    trace->count = trace->behind = (uint8_t)rs_history_read(listing, past);
    for (unsigned i = 0; i < trace->behind; i++)
        trace->steps[i] = past[trace->behind - 1 - i];

    for (size_t offset = listing->pc; trace->count < trace->behind + RS_TRACE_AHEAD;) {
        rs_instruction *step = &trace->steps[trace->count];
        if (!rs_decode_at(listing, offset, step) || step->operation == RS_OP_LEAVE)
            break;
        offset += step->length;
        bool turn = turns >> (trace->count - trace->behind) & 1;
        bool taken = step->operation == RS_OP_BRANCH && (step->immediate < 0) != turn;
        if (taken || step->operation == RS_OP_JUMP)
            offset += (size_t)step->immediate;
        if (taken)
            step->condition ^= 1;
        trace->count++;
    }
}
