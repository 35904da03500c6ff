#include "advice/live_step.h"
#include "publish/evidence_keys.h"
#include "publish/tables.h"

/* Each has a series in the metric of findings. */
static const char *const KINDS[] = {
    "growth",          "heap-pressure", "class-loader-leak", "finalizer-backlog", "container-limit",
    "direct-memory",   "metaspace",     "thread-leak",       "native-growth",     "humongous-churn",
    "humongous-waste", "false-sharing", "true-sharing",      "pinning",           "place-regions",
    "place-threads",   "use-numa",      "interleave",        "bind-to-node",      "nothing-to-gain",
    "not-enough-data", "waste"};
static const char *const CONFIDENCES[] = {"low", "medium", "high"};
static const char *const SEVERITIES[] = {"info", "warning", "critical"};

static void write_evidence(const rs_cursor *at, const char *key) {
    const rs_finding *finding = at->row;
    rs_json_raw(at->json, key, finding->evidence[0] ? finding->evidence : "{}");
}

static void write_later_action(const rs_cursor *at, const char *key) {
    const rs_finding *finding = at->row;
    char text[sizeof finding->action];
    rs_json_string(at->json, key, rs_write_later_action(finding, text, sizeof text) ? text : NULL);
}

static const rs_figure FINDING[] = {
    {"kind", RS_VALUE(rs_finding, kind), RS_TEXT, "What was found.", RS_WORDS(KINDS)},
    {"severity", RS_VALUE(rs_finding, severity), RS_TEXT, "How grave it is.", RS_WORDS(SEVERITIES)},
    {"summary", RS_VALUE(rs_finding, summary), RS_TEXT, "The finding in words."},
    {"evidence", RS_WRITTEN(write_evidence, "", RS_EVIDENCE_KEYS), RS_PARTS,
     "The figures behind it. Each kind has some of the keys below."},
    {"action", RS_VALUE(rs_finding, action), RS_TEXT, "What to do."},
    {"later_action", RS_WRITTEN(write_later_action, "", NULL), RS_TEXT,
     "If that needs the running JVM, what to do without it. The viewer then puts this in `action`.",
     RS_OR_NULL},
    {"confidence", RS_VALUE(rs_finding, confidence), RS_TEXT, "How sure the agent is.",
     RS_WORDS(CONFIDENCES)},
    {"effect", RS_VALUE(rs_finding, effect), RS_SHARE, "The share of the JVM's time or heap at stake."},
    {"regions", RS_LIST(rs_finding, regions, region_count), RS_IDENTIFIER, "The regions that it concerns."},
    {0}};

RS_TABLE(advice, RS_DIGESTED, RS_ROWS(rs_snapshot, advice.findings.list, advice.findings.count, FINDING),
         RS_PARTS, "The [findings](advice.md), gravest first.");

static const char *const STATES[] = {[RS_VERDICT_UNKNOWN] = "unknown",
                                     [RS_VERDICT_CLEAR] = "clear",
                                     [RS_VERDICT_RISING] = "rising",
                                     [RS_VERDICT_TROUBLE] = "trouble",
                                     [RS_VERDICT_FAILED] = "failed"};

static rs_cursor at_grounds(const rs_cursor *at) {
    const rs_advice *advice = &at->snapshot->advice;
    rs_verdict_state state = at->snapshot->verdict.state;
    rs_cursor finding = *at;
    finding.row = state == RS_VERDICT_FAILED    ? &advice->failure
                  : state == RS_VERDICT_TROUBLE ? advice->findings.list
                                                : &advice->doubt;
    return finding;
}

static void write_grounds(const rs_cursor *at, const char *key) {
    rs_cursor finding = at_grounds(at);
    write_evidence(&finding, key);
}

static void write_later_verdict_action(const rs_cursor *at, const char *key) {
    rs_cursor finding = at_grounds(at);
    write_later_action(&finding, key);
}

static const rs_figure VERDICT[] = {
    {"state", RS_VALUE(rs_verdict, state), RS_TEXT, "The answer in a word.", RS_WORDS(STATES)},
    {"summary", RS_VALUE(rs_verdict, summary), RS_TEXT, "The answer in a sentence or two."},
    {"action", RS_VALUE(rs_verdict, action), RS_TEXT, "What to do.", RS_OR_NULL},
    {"later_action", RS_WRITTEN(write_later_verdict_action, "", NULL), RS_TEXT, "As in a finding.",
     RS_WHEN(rs_verdict, action)},
    {"kind", RS_VALUE(rs_verdict, kind), RS_TEXT, "The kind of the finding behind it.", RS_OR_NULL},
    {"holder", RS_VALUE(rs_verdict, holder), RS_TEXT, "The field to change.", RS_OR_NULL},
    {"evidence", RS_WRITTEN(write_grounds, "", RS_EVIDENCE_KEYS), RS_PARTS,
     "That of the finding, or of the rise that is not yet one.", RS_WHEN(rs_verdict, kind)},
    {"watched_ms", RS_VALUE(rs_verdict, watched_ns), RS_WHOLE_DURATION,
     "The time that the figures behind it cover."},
    {0}};

RS_TABLE(verdict, RS_DIGESTED | RS_FOLLOWS_CLOCK, RS_OBJECT(rs_snapshot, verdict, VERDICT), RS_PARTS,
         "The answer that the terminal, the page and the metrics lead with.",
         RS_WHEN(rs_snapshot, verdict.summary));
