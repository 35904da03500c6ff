#include "liveness/history_follow.h"

#include "advice/fullness.h"
#include "advice/rise.h"
#include "advice/timeline.h"
#include "advice/trend.h"
#include "liveness/history.h"
#include "os/clock.h"

/* A point is carried forward in steps of this, since less would prove nothing; later, of an eighth of its
 * age. */
#define LEAST_STEP_NS ((uint64_t)RS_TREND_SECONDS * RS_SECOND)
/* The collector's figures are taken no closer to another than this. */
#define LEAST_GAP_NS (2 * RS_SECOND)
/* The share of the maximum heap that two marking cycles in a row must leave in use. */
#define FULL_AFTER_CYCLES 0.9

static const rs_point *last_marking(const rs_history *history) {
    for (uint32_t i = history->point_count; i-- > 0;) {
        if (history->points[i].marked)
            return &history->points[i];
    }
    return NULL;
}

static bool is_news(const rs_history *history, const rs_live_bound *bound) {
    return bound->count &&
           (!history->point_count || bound->time_ns >= rs_last_point(history)->time_ns + LEAST_GAP_NS);
}

/* What a full collection leaves is live, but may be softly held. That is ruled out where the last marking
 * found little of it, or the collector is so short of room that it would have let it go. */
static void follow_full_collections(rs_snapshot *snapshot) {
    const rs_live_bound *bound = &snapshot->collections.after_full;
    if (!is_news(&snapshot->history, bound))
        return;
    const rs_point *marking = last_marking(&snapshot->history);
    rs_collector_load load = rs_collector_load_of(snapshot);
    bool strong = marking ? (double)marking->soft_bytes <= rs_noise_bytes(&snapshot->jvm, marking->live_bytes)
                          : load.busy;
    if (strong || load.thrashing)
        rs_history_add_bound(snapshot, bound->time_ns, bound->used_bytes,
                             strong && marking ? marking->soft_bytes : 0);
}

/* A marking cycle also leaves all that was allocated while it ran, which can be as much again. But that is at
 * most what the cycle before had freed, so two in a row that free little show a heap that is full. */
static void follow_cycles(rs_snapshot *snapshot) {
    rs_history *history = &snapshot->history;
    const rs_live_bound *bound = &snapshot->collections.after_cycle;
    bool full = (double)bound->used_bytes >= FULL_AFTER_CYCLES * (double)snapshot->jvm.max_heap_bytes;
    if (!full)
        history->first_full_cycle = 0;
    else if (!history->first_full_cycle)
        history->first_full_cycle = bound->count;
    else if (bound->count > history->first_full_cycle && is_news(history, bound) &&
             rs_collector_load_of(snapshot).busy)
        rs_history_add_bound(snapshot, bound->time_ns, bound->used_bytes, 0);
}

/* No more is live than is in use. What has gone was softly held, as far as there was such. */
static void follow_fall(rs_snapshot *snapshot) {
    const rs_point *last = rs_last_point(&snapshot->history);
    uint64_t used = snapshot->heap.used_bytes;
    if (snapshot->heap.used_quality == RS_UNAVAILABLE || snapshot->now_ns <= last->time_ns ||
        (double)used + 2 * rs_noise_bytes(&snapshot->jvm, last->live_bytes) >= (double)last->live_bytes)
        return;
    uint64_t gone = last->live_bytes - used;
    rs_history_add_bound(snapshot, snapshot->now_ns, used,
                         last->soft_bytes > gone ? last->soft_bytes - gone : 0);
}

/* Nothing can have come to stay while collections leave no more than they did, and little has been allocated
 * since. So an idle or a steady JVM needs no marking to be known as such. Returns whether that time has
 * grown. */
static bool carry_forward(rs_snapshot *snapshot) {
    rs_history *history = &snapshot->history;
    const rs_point *last = rs_last_point(history);
    double noise = rs_noise_bytes(&snapshot->jvm, last->live_bytes);
    int64_t kept = snapshot->collections.used_after_bytes;
    if (kept != history->kept_bytes && kept >= 0) {
        bool grown = !history->settled_bytes || (double)kept > (double)history->least_kept_bytes + noise;
        history->settled_bytes = grown ? 0 : snapshot->heap.used_bytes;
        history->kept_bytes = kept;
        if ((uint64_t)kept < history->least_kept_bytes)
            history->least_kept_bytes = (uint64_t)kept;
        if ((uint64_t)kept > history->most_kept_bytes)
            history->most_kept_bytes = (uint64_t)kept;
    }
    uint64_t step = snapshot->now_ns - history->unchanged_ns;
    if (!history->settled_bytes ||
        (double)snapshot->heap.used_bytes > (double)history->settled_bytes + 2 * noise ||
        step < LEAST_STEP_NS || step < (snapshot->now_ns - last->time_ns) / 8)
        return false;
    history->unchanged_ns = snapshot->now_ns;
    return true;
}

void rs_history_follow(rs_snapshot *snapshot) {
    rs_history *history = &snapshot->history;
    const rs_scan *scan = &snapshot->scan;
    uint64_t revision = history->revision;
    if (scan->number && scan->number != history->scan_number)
        rs_history_add_marking(snapshot);
    if (history->point_count && scan->holders.number != history->holders_number)
        rs_history_add_holders(snapshot);
    history->scan_number = scan->number;
    history->holders_number = scan->holders.number;
    follow_full_collections(snapshot);
    follow_cycles(snapshot);
    if (!history->point_count)
        return;
    follow_fall(snapshot);
    if (!carry_forward(snapshot) && history->revision == revision)
        return;
    history->rise = rs_find_rise(snapshot);
    for (uint32_t i = 0; history->revision != revision && i < scan->holders.count; i++)
        history->growth_bytes_per_s[i] = rs_holder_growth(snapshot, i);
}
