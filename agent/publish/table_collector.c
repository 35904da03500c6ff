#include "publish/tables.h"

static double lost_share(const rs_cursor *at) {
    return rs_lost_share(at->row);
}

static int64_t age_ns(const rs_cursor *at) {
    uint64_t time_ns = ((const rs_live_bound *)at->row)->time_ns;
    return time_ns < at->snapshot->now_ns ? (int64_t)(at->snapshot->now_ns - time_ns) : 0;
}

static const rs_figure LOST[] = {
    {"span_ms", RS_VALUE(rs_lost_time, span_ns), RS_DURATION, "The time that these figures cover."},
    {"share", RS_COMPUTED(lost_share), RS_SHARE,
     "Share of the last minute in which the collector stopped or stalled the application.",
     RS_METRIC("gc_lost_time_ratio")},
    {"paused_ms", RS_VALUE(rs_lost_time, paused_ns), RS_DURATION, "In pauses, whatever their cause."},
    {"stalled_ms", RS_VALUE(rs_lost_time, stalled_ns), RS_DURATION,
     "Waiting for memory between pauses: ZGC's allocation stalls, and Shenandoah's pacing.",
     RS_WHEN(rs_snapshot, collections.stalls_known)},
    {"longest_ms", RS_VALUE(rs_lost_time, longest_ns), RS_DURATION, "The longest pause or allocation stall."},
    {0}};

static const rs_figure BOUND[] = {
    {"used_bytes", RS_VALUE(rs_live_bound, used_bytes), RS_BYTES, "In use then. No more were live."},
    {"age_ms", RS_COMPUTED(age_ns), RS_WHOLE_DURATION, "How long ago that was."},
    {"count", RS_VALUE(rs_live_bound, count), RS_NUMBER, "Such figures since the agent started."},
    {0}};

static const rs_figure COLLECTOR[] = {
    {"lost", RS_OBJECT(rs_snapshot, collections.lost_in_minute, LOST), RS_PARTS,
     "What the application lost in the last minute, or since the agent started.",
     RS_WHEN(rs_snapshot, collections.lost_in_minute.span_ns)},
    {"after_full", RS_OBJECT(rs_snapshot, collections.after_full, BOUND), RS_PARTS,
     "After the last full collection of Serial, Parallel or G1.",
     RS_WHEN(rs_snapshot, collections.after_full.count)},
    {"after_cycle", RS_OBJECT(rs_snapshot, collections.after_cycle, BOUND), RS_PARTS,
     "The least after any other marking of the whole heap, until the next.",
     RS_WHEN(rs_snapshot, collections.after_cycle.count)},
    {0}};

RS_TABLE(collector, RS_DIGESTED | RS_FOLLOWS_CLOCK, RS_GROUP(COLLECTOR), RS_PARTS,
         "The [time lost to the collector](support.md#collections), and its own bounds on live bytes.",
         RS_WHEN(rs_snapshot, collections.known));
