#include "advice/failure.h"

#include "advice/wording.h"

void rs_explain_failure(const rs_snapshot *snapshot, rs_verdict *verdict) {
    const rs_out_of_memory *error = &snapshot->out_of_memory;
    const rs_finding *first = &snapshot->advice.findings.list[0];
    verdict->state = RS_VERDICT_FAILED;
    RS_APPEND(verdict->summary, "Out of memory %s ago",
              rs_time_words((double)(snapshot->now_ms - error->timestamp_ms) / 1e3).text);
    if (error->thread[0])
        RS_APPEND(verdict->summary, ", in thread \"%s\"", error->thread);
    RS_APPEND(verdict->summary, ".");
    if (snapshot->advice.findings.count && first->severity >= RS_SEVERITY_WARNING) {
        verdict->kind = first->kind;
        RS_APPEND(verdict->action, "%s", first->action);
        RS_APPEND(verdict->holder, "%s", first->holder);
    }
}
