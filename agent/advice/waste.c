/* waste: a tenth of the heap is duplicate strings, empty collections or spare capacity. */
#include "advice/waste.h"

#include "advice/finders.h"
#include "advice/fullness.h"
#include "text/json.h"
#include "text/long_names.h"

#include <math.h>

/* Shares of the maximum heap. */
#define FULL 0.75
#define NOTABLE 0.1
/* Figures describe the heap until its live bytes differ from theirs by this share of it. */
#define OUTDATED 0.15
#define BETWEEN_ATTEMPTS_NS UINT64_C(600000000000)
/* A row is named if it has this share of the first one's bytes. */
#define NAMED 0.1
enum { MOST_NAMED = 3 };

static const char *const KINDS[RS_WASTE_KINDS] = {"duplicate strings", "empty collections", "spare capacity"};

static bool is_full(const rs_snapshot *snapshot) {
    double bytes = (double)rs_strong_bytes(snapshot);
    return bytes >= FULL * (double)snapshot->jvm.max_heap_bytes || rs_is_crowded(&snapshot->jvm, bytes);
}

static bool is_current(const rs_snapshot *snapshot) {
    double then = (double)snapshot->waste.figures.live_bytes;
    double now = snapshot->scan.number ? (double)snapshot->scan.live_bytes : then;
    bool older = snapshot->scan.timestamp_ms < snapshot->waste.figures.timestamp_ms;
    return snapshot->waste.number &&
           (older || fabs(now - then) < OUTDATED * (double)snapshot->jvm.max_heap_bytes);
}

bool rs_waste_is_due(const rs_snapshot *snapshot) {
    uint64_t tried_ns = snapshot->waste.tried_ns;
    return snapshot->jvm.max_heap_bytes && is_full(snapshot) &&
           snapshot->history.rise.trend.state == RS_TREND_STEADY && !is_current(snapshot) &&
           (!tried_ns || snapshot->now_ns > tried_ns + BETWEEN_ATTEMPTS_NS);
}

static const char *separator(uint32_t index, uint32_t count) {
    return !index ? "" : index + 1 == count ? " and " : ", ";
}

static void write_summary(const rs_waste_figures *figures, uint32_t named, rs_finding *finding) {
    RS_APPEND(finding->summary,
              "%s, %d%% of the maximum heap, could be saved: ", rs_bytes_words((double)figures->bytes).text,
              rs_percent(finding->effect));
    for (uint32_t i = 0; i < named; i++) {
        const rs_waste_row *row = &figures->list[i];
        RS_APPEND(finding->summary, "%s%s of %s in %s", separator(i, named),
                  rs_bytes_words((double)row->bytes).text, KINDS[row->kind], rs_name_words(row->field).text);
    }
    RS_APPEND(finding->summary, ".");
}

/* Rows that have one cure share its sentence. */
static void write_cures(const rs_waste_row *rows, uint32_t named, rs_finding *finding) {
    for (uint32_t i = 0; i < named; i++) {
        uint32_t alike[MOST_NAMED] = {0};
        uint32_t count = 0;
        for (uint32_t k = 0; k < named; k++) {
            if (strcmp(rows[k].cure, rows[i].cure) == 0)
                alike[count++] = k;
        }
        if (alike[0] != i)
            continue;
        RS_APPEND(finding->action, "%sThe %s in ", i ? " " : "", KINDS[rows[i].kind]);
        for (uint32_t k = 0; k < count; k++)
            RS_APPEND(finding->action, "%s%s", separator(k, count), rs_name_words(rows[alike[k]].field).text);
        RS_APPEND(finding->action, ": %c%s", rows[i].cure[0] - 'A' + 'a', rows[i].cure + 1);
    }
}

static void write_evidence(const rs_snapshot *snapshot, uint32_t named, rs_finding *finding) {
    const rs_waste_figures *figures = &snapshot->waste.figures;
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_uint(&json, "saving_bytes", figures->bytes);
    rs_json_known(&json, "deduplication_bytes", figures->deduplication_bytes);
    rs_json_uint(&json, "live_bytes", figures->live_bytes);
    rs_json_uint(&json, "max_heap_bytes", snapshot->jvm.max_heap_bytes);
    rs_json_string(&json, "holder", finding->holder);
    rs_json_array(&json, "holders");
    for (uint32_t i = 0; i < named; i++) {
        bool repeated = false;
        for (uint32_t k = 0; k < i; k++)
            repeated |= strcmp(figures->list[k].field, figures->list[i].field) == 0;
        if (!repeated)
            rs_json_string(&json, NULL, figures->list[i].field);
    }
    rs_json_end_array(&json);
    rs_json_end_object(&json);
}

void rs_find_waste(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_waste_figures *figures = &snapshot->waste.figures;
    double max = (double)snapshot->jvm.max_heap_bytes;
    if (max <= 0 || !is_current(snapshot) || !figures->count || (double)figures->bytes < NOTABLE * max)
        return;
    rs_finding *finding = rs_findings_add(findings, "waste", 0);
    if (!finding)
        return;
    uint32_t named = 1;
    while (named < figures->count && named < MOST_NAMED &&
           (double)figures->list[named].bytes >= NAMED * (double)figures->list[0].bytes)
        named++;
    finding->effect = fmin(1, (double)figures->bytes / max);
    /* In a heap that grows, the growth is the trouble. */
    bool grows = snapshot->history.rise.trend.state >= RS_TREND_RISING;
    finding->severity = is_full(snapshot) && !grows ? RS_SEVERITY_WARNING : RS_SEVERITY_INFO;
    finding->confidence = RS_CONFIDENCE_HIGH;
    rs_name_copy(finding->holder, sizeof finding->holder, figures->list[0].field);
    write_summary(figures, named, finding);
    write_cures(figures->list, named, finding);
    if ((double)figures->deduplication_bytes >= NAMED * (double)figures->bytes)
        RS_APPEND(finding->action, " With no change to the code, -XX:+UseStringDeduplication would save %s.",
                  rs_bytes_words((double)figures->deduplication_bytes).text);
    write_evidence(snapshot, named, finding);
}
