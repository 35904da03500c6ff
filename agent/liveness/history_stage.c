/* Remembers what the markings and the collector found, and looks for a rise whenever there is more. */
#include "liveness/history.h"
#include "liveness/history_follow.h"
#include "snapshot/stage.h"

static void follow(rs_context *context) {
    rs_history_follow(context->snapshot);
}

static void reset(rs_context *context) {
    rs_history_clear(&context->snapshot->history);
}

/* A marking can end in either hook of the stage before this one. */
const rs_stage rs_history_stage = {.start = reset, .refresh = follow, .digest = follow, .stop = reset};
