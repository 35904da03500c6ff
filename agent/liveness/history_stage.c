/* Remembers what the markings found, and looks for a rise whenever there is more. */
#include "advice/rise.h"
#include "liveness/history.h"
#include "snapshot/stage.h"

static uint64_t scan_number, holders_number;

static void follow(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_history *history = &snapshot->history;
    const rs_scan *scan = &snapshot->scan;
    uint64_t revision = history->revision;
    if (scan->number && scan->number != scan_number)
        rs_history_add_marking(snapshot);
    if (history->point_count && scan->holders.number != holders_number)
        rs_history_add_holders(snapshot);
    if (snapshot->heap.used_bytes < history->least_used_bytes)
        history->least_used_bytes = snapshot->heap.used_bytes;
    if (history->revision == revision)
        return;
    scan_number = scan->number;
    holders_number = scan->holders.number;
    history->rise = rs_find_rise(snapshot);
    for (uint32_t i = 0; i < scan->holders.count; i++)
        history->growth_bytes_per_s[i] = rs_holder_growth(snapshot, i);
}

static void reset(rs_context *context) {
    scan_number = holders_number = 0;
    rs_history_clear(&context->snapshot->history);
}

/* A marking can end in either hook of the stage before this one. */
const rs_stage rs_history_stage = {.start = reset, .refresh = follow, .digest = follow, .stop = reset};
