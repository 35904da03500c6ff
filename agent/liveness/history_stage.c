/* Remembers what the markings found. */
#include "snapshot/stage.h"

#include <math.h>

static void start(rs_context *context) {
    for (size_t i = 0; i < RS_MAX_HOLDERS; i++)
        context->snapshot->history.growth_bytes_per_s[i] = NAN;
}

const rs_stage rs_history_stage = {.start = start};
