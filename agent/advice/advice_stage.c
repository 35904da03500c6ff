/* The last stage before publishing: it turns the snapshot into findings and a verdict. */
#include "advice/verdict.h"
#include "snapshot/stage.h"

#include <string.h>

static rs_ranking ranking;

static void digest(rs_context *context) {
    rs_advise(&ranking, context->snapshot);
}

static void stop(rs_context *context) {
    context->snapshot->advice.findings.count = 0;
    context->snapshot->advice.failure_ms = 0;
    context->snapshot->advice.settled_until_ns = 0;
    context->snapshot->verdict = (rs_verdict){0};
    memset(ranking.memos, 0, sizeof ranking.memos);
}

const rs_stage rs_advice_stage = {.digest = digest, .stop = stop};
