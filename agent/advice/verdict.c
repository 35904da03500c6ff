#include "advice/verdict.h"

#include "advice/failure.h"
#include "advice/freshness.h"
#include "advice/fullness.h"
#include "advice/precedence.h"
#include "advice/timeline.h"

#include <string.h>

static void adopt(rs_verdict *verdict, rs_verdict_state state, const rs_finding *finding) {
    int length = finding->doubt ? (int)strlen(finding->summary) : rs_first_sentence(finding->summary);
    verdict->state = state;
    verdict->kind = finding->doubt == RS_DOUBT_UNKNOWN ? NULL : finding->kind;
    RS_APPEND(verdict->summary, "%.*s", length, finding->summary);
    RS_APPEND(verdict->action, "%s", finding->action);
    RS_APPEND(verdict->holder, "%s", finding->holder);
}

static rs_verdict verdict_of(const rs_snapshot *snapshot) {
    const rs_advice *advice = &snapshot->advice;
    const rs_finding *first = &advice->findings.list[0];
    rs_verdict verdict = {.watched_ns = rs_watched_ns(&snapshot->history)};
    if (snapshot->out_of_memory.timestamp_ms) {
        rs_explain_failure(snapshot, &verdict);
    } else if (advice->findings.count && first->severity >= RS_SEVERITY_WARNING) {
        adopt(&verdict, RS_VERDICT_TROUBLE, first);
    } else if (advice->doubt.doubt) {
        adopt(&verdict, advice->doubt.doubt == RS_DOUBT_RISING ? RS_VERDICT_RISING : RS_VERDICT_UNKNOWN,
              &advice->doubt);
    } else {
        verdict.state = RS_VERDICT_CLEAR;
        RS_APPEND(verdict.summary, "No trouble found in %s: %s.",
                  rs_time_words((double)verdict.watched_ns / 1e9).text, rs_fullness_words(snapshot).text);
    }
    return verdict;
}

void rs_advise(rs_ranking *ranking, rs_snapshot *snapshot) {
    rs_ranking_step(ranking, snapshot);
    rs_settle_precedence(&snapshot->advice.findings);
    rs_follow_failure(snapshot);
    snapshot->advice.settled_until_ns = rs_settled_until_ns(snapshot);
    snapshot->verdict = verdict_of(snapshot);
}
