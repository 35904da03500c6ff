#include "advice/fullness.h"

#include "advice/finders.h"

#include <math.h>

/* No all-clear rests on less. */
#define LEAST_WATCH_NS UINT64_C(20000000000)

uint64_t rs_watched_ns(const rs_history *history) {
    return history->point_count
               ? history->points[history->point_count - 1].time_ns - history->points[0].time_ns
               : 0;
}

rs_words rs_fullness_words(const rs_snapshot *snapshot) {
    const rs_scan *scan = &snapshot->scan;
    double used = (double)snapshot->heap.used_bytes;
    double bytes = scan->number ? fmin((double)scan->live_bytes, used) : used;
    rs_quality quality = scan->number ? scan->quality : snapshot->heap.used_quality;
    double max = (double)snapshot->jvm.max_heap_bytes;
    if (quality == RS_UNAVAILABLE || max <= 0)
        return (rs_words){"no figures of the heap"};
    rs_words words = {""};
    RS_APPEND(words.text, "%s%s %s, %d%% of %s", quality == RS_EXACT ? "" : "about ",
              rs_bytes_words(bytes).text, scan->number ? "live" : "used", rs_percent(bytes / max),
              rs_bytes_words(max).text);
    return words;
}

void rs_find_missing_figures(const rs_snapshot *snapshot, rs_findings *findings) {
    const char *reason = snapshot->scan.plan.survey_reason;
    bool enough = rs_watched_ns(&snapshot->history) >= LEAST_WATCH_NS && !reason[0];
    rs_finding *finding = enough ? NULL : rs_findings_add(findings, "missing-figures", 0);
    if (!finding)
        return;
    finding->doubt = RS_DOUBT_UNKNOWN;
    RS_APPEND(finding->summary, "Too early to tell: %s.", rs_fullness_words(snapshot).text);
    if (reason[0])
        RS_APPEND(finding->summary, " No new figures: %s.", reason);
}
