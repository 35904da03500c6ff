/* The trace and the method at a sampled program counter, remembered because threads return to the same few.
 */
#pragma once

#include "arch/trace.h"
#include "sampling/names.h"
#include "sampling/sampler.h"

#define RS_PLACES 1024
#define RS_KNOWN_METHODS 1024

typedef struct rs_place {
    uintptr_t pc;
    uint8_t code[RS_CAPTURED_CODE]; /* tells when the JVM has put other code there */
    bool java;
    rs_name method;
    rs_trace trace;
} rs_place;

typedef struct rs_known_method {
    uintptr_t method;
    uintptr_t begin, end;
    rs_name name;
} rs_known_method;

/* A zeroed one is empty. It holds names, so it must be emptied when they are pruned. */
typedef struct rs_places {
    rs_place places[RS_PLACES];
    rs_known_method methods[RS_KNOWN_METHODS];
} rs_places;

/* NULL if the code that the thread was running is no longer there. Valid until the next call. */
const rs_place *rs_place_of(rs_places *places, rs_names *names, const rs_capture *capture, rs_turns turns);
