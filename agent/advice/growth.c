/* growth: the history's rise, with its culprit and the time until the heap is full. Until it has lasted long
 * enough to be called a leak, it is only a doubt. */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/fullness.h"
#include "advice/live_step.h"
#include "advice/timeline.h"
#include "advice/trend.h"

#include <math.h>

#define CRITICAL_SECONDS 86400.0
#define SURE_POINTS 8
#define SURE_SECONDS 600.0

static double bytes_per_s_of(const rs_rise *rise) {
    return rise->culprit.name_count ? rise->culprit.amount : rise->trend.bytes_per_s;
}

static void write_summary(const rs_snapshot *snapshot, double seconds_left, rs_finding *finding) {
    const rs_rise *rise = &snapshot->history.rise;
    const rs_culprit *culprit = &rise->culprit;
    rs_words heap = rs_bytes_words((double)snapshot->jvm.max_heap_bytes);
    rs_words rate = rs_rate_words(bytes_per_s_of(rise));
    rs_words span = rs_time_words(rise->trend.span);
    rs_append_subject(culprit, "Live data", finding);
    if (rise->halted)
        RS_APPEND(finding->summary, " has filled the heap of %s: it grew by %s for %s.", heap.text, rate.text,
                  span.text);
    else if (finding->doubt)
        RS_APPEND(finding->summary,
                  " has risen by %s for %s: at that rate the heap of %s is full in about %s.", rate.text,
                  span.text, heap.text, rs_time_words(seconds_left).text);
    else
        RS_APPEND(finding->summary,
                  " grows by %s: the heap of %s is full in about %s. The rise has lasted %s.", rate.text,
                  heap.text, rs_time_words(seconds_left).text, span.text);

    const rs_holder *holder = rs_holder_named(snapshot, culprit->names[0]);
    if (finding->doubt) {
        RS_APPEND(finding->summary,
                  rise->soft
                      ? " Softly held data rises with it, so it may be a cache that the collector empties."
                  : rise->trend.recurs ? " It has been this high before, and came down again."
                                       : " It may yet level off.");
    } else if (culprit->name_count) {
        RS_APPEND(finding->summary, " It retains %s", rs_bytes_words((double)culprit->bytes).text);
        if (culprit->name_count == 1 && holder && holder->class_count)
            RS_APPEND(finding->summary, ", most of all %s", rs_class_words(holder->classes[0].name).text);
        RS_APPEND(finding->summary, ".");
    }
}

void rs_find_growth(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_rise *rise = &snapshot->history.rise;
    const rs_trend *trend = &rise->trend;
    rs_finding *finding = trend->state >= RS_TREND_RISING ? rs_findings_add(findings, "growth", 0) : NULL;
    if (!finding)
        return;
    /* The rise is taken to have gone on since the last figure, as far as the bytes in use allow. */
    const rs_point *last = rs_last_point(&snapshot->history);
    double marked = (double)last->occupied_bytes;
    double age = rs_seconds(snapshot->now_ns - last->time_ns);
    double occupied =
        fmax(marked, fmin(marked + age * trend->bytes_per_s, (double)snapshot->heap.used_bytes));
    double room = fmax(0, (double)snapshot->jvm.max_heap_bytes - occupied);
    double seconds_left = room / fmax(trend->bytes_per_s, bytes_per_s_of(rise));
    bool sure = trend->points >= SURE_POINTS && (trend->span >= SURE_SECONDS || trend->bytes >= room);
    finding->doubt = trend->state == RS_TREND_RISING ? RS_DOUBT_RISING : RS_NO_DOUBT;
    finding->effect = finding->doubt ? rs_urgency(seconds_left) : 1;
    finding->severity = seconds_left < CRITICAL_SECONDS ? RS_SEVERITY_CRITICAL : RS_SEVERITY_WARNING;
    finding->confidence = sure ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    write_summary(snapshot, seconds_left, finding);

    const rs_culprit *culprit = &rise->culprit;
    const rs_holder *holder = culprit->name_count == 1 ? rs_holder_named(snapshot, culprit->names[0]) : NULL;
    const char *class_name = holder && holder->class_count ? holder->classes[0].name : NULL;
    const rs_allocation_site *site = rs_site_of_culprit(snapshot, culprit);
    if (culprit->name_count) {
        rs_append_cure(snapshot, culprit, finding);
        rs_append_retained_site(snapshot, site, finding);
    } else {
        rs_append_live_step(
            finding,
            "See which holders and classes had grown: run regionscope holders --since 1h on this file.",
            "See which holders and classes have grown: regionscope holders %d --since %dm", snapshot->jvm.pid,
            (int)((rs_seconds(snapshot->now_ns) - trend->since) / 60) + 1);
    }

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_cite_culprit(snapshot, culprit, finding, &json);
    rs_json_real(&json, "bytes_per_s", bytes_per_s_of(rise));
    rs_json_real(&json, "seconds_until_full", seconds_left);
    rs_json_real(&json, "heap_bytes_per_s", trend->bytes_per_s);
    rs_json_string(&json, "class", class_name);
    rs_json_string(&json, "site", rs_site_frame(snapshot, site));
    rs_json_uint(&json, "rise_bytes", (uint64_t)trend->bytes);
    rs_json_ms(&json, "span_ms", (uint64_t)(trend->span * 1e9));
    rs_json_uint(&json, "markings", trend->points);
    rs_json_known(&json, "timestamp_ms", last->timestamp_ms);
    rs_json_end_object(&json);
}
