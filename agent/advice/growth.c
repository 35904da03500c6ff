/* growth: the history's rise, with its holder and the time until the heap is full. */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/wording.h"
#include "text/json.h"

#include <inttypes.h>
#include <math.h>

#define MINUTE_NS UINT64_C(60000000000)
#define CRITICAL_SECONDS 86400.0
#define SURE_POINTS 8
#define SURE_SECONDS 600.0
/* A rise of this share of the heap would have brought on two markings. */
#define UNSEEN_SHARE 0.25

/* An idle JVM is not marked, so no marking says that the rise has ended. */
static bool has_lapsed(const rs_snapshot *snapshot, const rs_rise *rise, double age) {
    return age > (double)rise->span_ns / 1e9 ||
           (age * rise->bytes_per_s > UNSEEN_SHARE * (double)snapshot->jvm.max_heap_bytes &&
            !snapshot->scan.plan.surveying && !snapshot->scan.plan.survey_reason[0]);
}

static void write_summary(const rs_snapshot *snapshot, const rs_holder *holder, double seconds_left,
                          rs_finding *finding) {
    const rs_rise *rise = &snapshot->history.rise;
    bool named = rise->holder[0];
    RS_APPEND(finding->summary, "%s grows by %s", named ? rise->holder : "Live data",
              rs_rate_words(named ? rise->holder_bytes_per_s : rise->bytes_per_s).text);
    RS_APPEND(finding->summary, ": the heap of %s is full in about %s. The rise has lasted %s.",
              rs_bytes_words((double)snapshot->jvm.max_heap_bytes).text, rs_time_words(seconds_left).text,
              rs_time_words((double)rise->span_ns / 1e9).text);
    if (holder)
        RS_APPEND(finding->summary, " It retains %s", rs_bytes_words((double)holder->bytes).text);
    if (holder && holder->class_count)
        RS_APPEND(finding->summary, ", most of all %.100s", rs_class_words(holder->classes[0].name).text);
    if (holder)
        RS_APPEND(finding->summary, ".");
    const rs_holders *holders = &snapshot->scan.holders;
    if (!named && holders->shared_count && holders->shared[0].bytes >= rise->bytes / 2)
        RS_APPEND(finding->summary, " No one field explains it, but %.200s and %.200s together hold %s.",
                  holders->shared[0].names[0], holders->shared[0].names[1],
                  rs_bytes_words((double)holders->shared[0].bytes).text);
}

static void write_action(const rs_snapshot *snapshot, const rs_holder *holder, rs_finding *finding) {
    static const char *const remedies[] = {
        [RS_HOLDER_STATIC] = "Bound %s, or remove its entries when they are done with.",
        [RS_HOLDER_FIELD] = "Bound %s, or remove its entries when they are done with.",
        [RS_HOLDER_STACK] = "A local variable collects the data (%s): work on it in parts.",
        [RS_HOLDER_JNI] = "Native code keeps the data (%s): give each NewGlobalRef its DeleteGlobalRef.",
        [RS_HOLDER_SOFT] = "Bound what is cached through %s.",
        [RS_HOLDER_FINALIZER] = "The objects wait for their finalizer (%s): close them, and do without it."};
    const char *name = snapshot->history.rise.holder;
    if (name[0])
        RS_APPEND(finding->action, remedies[holder ? holder->kind : RS_HOLDER_FIELD], name);
    else
        RS_APPEND(finding->action,
                  "See which holders and classes have grown: regionscope holders %d --since %" PRIu64 "m",
                  snapshot->jvm.pid, (snapshot->now_ns - snapshot->history.rise.since_ns) / MINUTE_NS + 1);
}

void rs_find_growth(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_history *history = &snapshot->history;
    const rs_rise *rise = &history->rise;
    if (!rise->found)
        return;
    const rs_point *last = &history->points[history->point_count - 1];
    double age = (double)(snapshot->now_ns - last->time_ns) / 1e9;
    if (has_lapsed(snapshot, rise, age))
        return;
    rs_finding *finding = rs_findings_add(findings, "growth", 0);
    if (!finding)
        return;
    /* The rise is taken to have gone on since, as far as the bytes in use allow. */
    double marked = (double)last->occupied_bytes;
    double occupied = fmax(marked, fmin(marked + age * rise->bytes_per_s, (double)snapshot->heap.used_bytes));
    double room = fmax(0, (double)snapshot->jvm.max_heap_bytes - occupied);
    double seconds_left = room / rise->bytes_per_s;
    const rs_holder *holder = rs_holder_named(snapshot, rise->holder);
    const char *class_name = holder && holder->class_count ? holder->classes[0].name : NULL;
    const char *frame =
        holder ? rs_site_frame(rs_site_of_growth(snapshot, holder, rise->holder_bytes_per_s)) : NULL;
    bool sure =
        rise->points >= SURE_POINTS && ((double)rise->span_ns >= SURE_SECONDS * 1e9 || rise->bytes >= room);
    finding->effect = 1;
    RS_APPEND(finding->holder, "%s", rise->holder);
    finding->severity = seconds_left < CRITICAL_SECONDS ? RS_SEVERITY_CRITICAL : RS_SEVERITY_WARNING;
    finding->confidence = sure ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    write_summary(snapshot, holder, seconds_left, finding);
    write_action(snapshot, holder, finding);
    if (rise->holder[0])
        rs_append_site(snapshot, class_name, frame, finding);
    if (holder)
        rs_finding_holder_regions(finding, holder);

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "holder", rise->holder[0] ? rise->holder : NULL);
    rs_json_real(&json, "bytes_per_s", rise->holder[0] ? rise->holder_bytes_per_s : rise->bytes_per_s);
    rs_json_real(&json, "seconds_until_full", seconds_left);
    rs_json_real(&json, "heap_bytes_per_s", rise->bytes_per_s);
    rs_json_known(&json, "retained_bytes", holder ? (int64_t)holder->bytes : RS_UNKNOWN);
    rs_json_string(&json, "class", class_name);
    rs_json_string(&json, "site", frame);
    rs_json_uint(&json, "rise_bytes", rise->bytes);
    rs_json_ms(&json, "span_ms", rise->span_ns);
    rs_json_uint(&json, "markings", rise->points);
    rs_json_known(&json, "timestamp_ms", last->timestamp_ms);
    rs_json_end_object(&json);
}
