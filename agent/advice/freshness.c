#include "advice/freshness.h"

#include "advice/finders.h"
#include "advice/fullness.h"
#include "advice/live_step.h"
#include "advice/timeline.h"
#include "advice/trend.h"

#include <math.h>

/* Figures hold for as long as they cover, and for this long at least. */
#define LEAST_SHELF_NS UINT64_C(120000000000)
/* They are overtaken when what collections leave has risen by this share of the maximum heap. */
#define OVERTAKEN 0.1
#define RECENT_POINTS 16

/* Data that lives long enough to be promoted makes what collections leave swing. Up to a height that has
 * twice proved to be garbage of late, that is no news. */
static double filled_bytes(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = rs_last_point(history);
    double once = 0;
    double twice = 0;
    for (uint32_t age = 0; age < RECENT_POINTS && age < history->point_count; age++) {
        double garbage = (double)(last - age)->garbage_bytes;
        twice = fmax(twice, fmin(once, garbage));
        once = fmax(once, garbage);
    }
    return (double)snapshot->collections.used_after_bytes -
           fmax((double)history->least_kept_bytes, (double)last->live_bytes + twice);
}

/* Data has been let go, or the last survey counted too much. Either way a leak may go on beneath the fall. */
static bool has_just_fallen(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = rs_last_point(history);
    return !last->marked && last > history->points && history->unchanged_ns == last->time_ns &&
           (double)last->live_bytes + 2 * rs_noise_bytes(&snapshot->jvm, last->live_bytes) <
               (double)last[-1].live_bytes;
}

static uint64_t stale_ns(const rs_history *history) {
    uint64_t watched_ns = rs_watched_ns(history);
    return history->unchanged_ns + (watched_ns > LEAST_SHELF_NS ? watched_ns : LEAST_SHELF_NS);
}

static rs_words what_is_missing(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    double watched = rs_seconds(rs_watched_ns(history));
    rs_words words = {""};
    if (watched < RS_TREND_SECONDS)
        return (rs_words){"Too early to tell"};
    double age = rs_seconds(snapshot->now_ns - history->points[0].time_ns) - watched;
    double filled = filled_bytes(snapshot);
    if (snapshot->scan.missed_bytes)
        RS_APPEND(words.text, "The last survey missed %s, and cannot say whose they are",
                  rs_bytes_words((double)snapshot->scan.missed_bytes).text);
    else if (history->rise.trend.state == RS_TREND_UNKNOWN)
        RS_APPEND(words.text, "Some live data has just reached a new height");
    else if (has_just_fallen(snapshot))
        RS_APPEND(words.text, "The bytes in use have just fallen below the last figures");
    else if (filled >= OVERTAKEN * (double)snapshot->jvm.max_heap_bytes && !snapshot->jvm.concurrent)
        RS_APPEND(words.text, "The heap has filled by %s since the last figures",
                  rs_bytes_words(filled).text);
    else if (snapshot->now_ns > stale_ns(history))
        RS_APPEND(words.text, "The last figures are %s old", rs_time_words(age).text);
    return words;
}

uint64_t rs_settled_until_ns(const rs_snapshot *snapshot) {
    uint64_t before_ns = snapshot->advice.settled_until_ns;
    if (!what_is_missing(snapshot).text[0] && snapshot->history.rise.trend.state == RS_TREND_STEADY)
        return stale_ns(&snapshot->history);
    return before_ns && before_ns < snapshot->now_ns ? before_ns : snapshot->now_ns;
}

void rs_find_missing_figures(const rs_snapshot *snapshot, rs_findings *findings) {
    const char *reason = snapshot->scan.plan.survey_reason;
    rs_words missing = what_is_missing(snapshot);
    rs_finding *finding =
        missing.text[0] || reason[0] ? rs_findings_add(findings, "missing-figures", 0) : NULL;
    if (!finding)
        return;
    finding->doubt = RS_DOUBT_UNKNOWN;
    finding->effect = 1; /* of all the memory whose figures are missing, the heap is named */
    RS_APPEND(finding->summary, "%s: %s.", missing.text[0] ? missing.text : "The figures may be behind",
              rs_fullness_words(snapshot).text);
    if (reason[0])
        RS_APPEND(finding->summary, " There are no newer figures: %s.", reason);
    else if (snapshot->scan.plan.surveying)
        RS_APPEND(finding->summary, " A survey is under way.");
    else if (snapshot->scan.plan.due_ns > snapshot->now_ns)
        RS_APPEND(finding->summary, " More figures are due in %s.",
                  rs_time_words(ceil(rs_seconds(snapshot->scan.plan.due_ns - snapshot->now_ns))).text);
    else if (!snapshot->scan.plan.due_ns && !snapshot->features.reason[RS_FEATURE_SCAN][0])
        rs_append_live_step(finding, "To have live bytes counted, run it with the agent option scan=auto.",
                            "No survey is planned. Count the live bytes now: regionscope scan %d",
                            snapshot->jvm.pid);
}
