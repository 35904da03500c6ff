#include "advice/failure.h"

#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/fullness.h"
#include "advice/live_step.h"
#include "advice/timeline.h"

#include <math.h>
#include <string.h>

/* The blame goes to what took the last so much of the maximum heap. */
#define LAST_SHARE 0.05
/* A marking no longer than this before the error is of its time. */
#define AT_THE_ERROR_NS UINT64_C(2000000000)
/* A rise explains the error if it would have filled this share of the heap by then. */
#define RISEN_SHARE 0.5

static const rs_point *with_holders_before(const rs_history *history, const rs_point *point) {
    while (point > history->points) {
        if ((--point)->has_holders)
            return point;
    }
    return NULL;
}

/* It takes holders of the error's own time, or of a heap that was already full. Then the rise may lie further
 * back than the marking before. */
static bool blame_last_gain(const rs_snapshot *snapshot, rs_culprit *culprit) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = with_holders_before(history, history->points + history->point_count);
    bool full = last && rs_is_crowded(&snapshot->jvm, (double)last->occupied_bytes);
    if (!last || (!full && last->time_ns + AT_THE_ERROR_NS < snapshot->out_of_memory.time_ns))
        return false;
    for (const rs_point *from = with_holders_before(history, last); from;
         from = full ? with_holders_before(history, from) : NULL) {
        double gain = (double)last->occupied_bytes - (double)from->occupied_bytes;
        if (gain >= LAST_SHARE * (double)snapshot->jvm.max_heap_bytes) {
            *culprit = rs_blame_gain(snapshot, rs_seconds(from->time_ns), gain);
            return true;
        }
    }
    return false;
}

static bool rise_explains_it(const rs_snapshot *snapshot) {
    const rs_rise *rise = &snapshot->history.rise;
    if (!rise->culprit.name_count)
        return false;
    const rs_point *last = rs_last_point(&snapshot->history);
    double since_then = rise->trend.bytes_per_s * rs_seconds(snapshot->now_ns - last->time_ns);
    return (double)last->occupied_bytes + since_then >= RISEN_SHARE * (double)snapshot->jvm.max_heap_bytes;
}

static void explain_unnamed(const rs_snapshot *snapshot, rs_finding *cause) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = history->point_count ? rs_last_point(history) : NULL;
    while (last && last > history->points &&
           last->time_ns + AT_THE_ERROR_NS >= snapshot->out_of_memory.time_ns)
        last--;
    if (!last || rs_is_crowded(&snapshot->jvm, (double)(last->live_bytes - last->soft_bytes))) {
        RS_APPEND(cause->summary, "No one field is known to have filled the heap.");
        rs_append_live_step(cause, "See what held the heap: run regionscope holders on this file.",
                            "See what holds the heap: regionscope holders %d --now", snapshot->jvm.pid);
        return;
    }
    RS_APPEND(cause->summary, "Live data took only %s of %s, %s before: much was asked for at once.",
              rs_bytes_words((double)last->live_bytes).text,
              rs_bytes_words((double)snapshot->jvm.max_heap_bytes).text,
              rs_time_words(rs_seconds(snapshot->now_ns - last->time_ns)).text);
    RS_APPEND(cause->action, "See what that thread reads or builds whole, and work on it in parts.");
}

/* Holders from before the heap filled would put the blame on what was there all along. */
static bool has_holders_of_a_full_heap(const rs_snapshot *snapshot) {
    return rs_is_crowded(&snapshot->jvm, (double)rs_strong_bytes(snapshot)) &&
           rs_is_crowded(&snapshot->jvm, (double)snapshot->scan.holders.live_bytes);
}

/* What grew last is to blame, and the largest holder only if nothing is known to have grown. */
static void explain_heap(const rs_snapshot *snapshot, rs_finding *cause) {
    rs_culprit culprit = {0};
    rs_words deed = {""};
    if (blame_last_gain(snapshot, &culprit)) {
        RS_APPEND(deed.text, "grew last, to");
    } else if (rise_explains_it(snapshot)) {
        culprit = snapshot->history.rise.culprit;
        RS_APPEND(deed.text, "had been growing by %s, to", rs_rate_words(culprit.amount).text);
    } else if (has_holders_of_a_full_heap(snapshot)) {
        culprit = rs_blame_bytes(snapshot);
        RS_APPEND(deed.text, "held");
    }
    if (!culprit.name_count) {
        explain_unnamed(snapshot, cause);
        return;
    }
    rs_append_subject(&culprit, "", cause);
    RS_APPEND(cause->summary, " %s %s of %s.", deed.text, rs_bytes_words((double)culprit.bytes).text,
              rs_bytes_words((double)snapshot->jvm.max_heap_bytes).text);
    rs_append_cure(snapshot, &culprit, cause);
    RS_APPEND(cause->holder, "%s", culprit.names[0]);
}

/* Holders may come only after the error, and still be of the full heap. */
static bool may_know_more(const rs_snapshot *snapshot) {
    const rs_finding *cause = &snapshot->advice.failure;
    return !cause->holder[0] && cause->key != snapshot->scan.holders.number &&
           rs_is_crowded(&snapshot->jvm, (double)rs_strong_bytes(snapshot));
}

static const struct {
    const char *words;
    const char *findings[2]; /* the kinds that explain it, the better first */
    const char *action;      /* without one of them */
} failures[] = {
    [RS_OUT_OF_HEAP] = {"Out of memory", {NULL}, NULL},
    [RS_OUT_OF_METASPACE] =
        {"Out of metaspace",
         {"metaspace", "class-loader-leak"},
         "Raise -XX:MaxMetaspaceSize, unless classes are generated or loaded without end."},
    [RS_OUT_OF_DIRECT] = {"Out of direct memory",
                          {"direct-memory"},
                          "Release direct buffers sooner, or raise -XX:MaxDirectMemorySize."},
    [RS_OUT_OF_THREADS] =
        {"Out of threads",
         {"thread-leak"},
         "Run tasks in a bounded pool, or raise the limit on processes (ulimit -u, pids.max)."},
};

static const rs_finding *explaining_finding(const rs_advice *advice, rs_out_of_memory_kind kind) {
    for (size_t i = 0; i < RS_COUNT(failures[kind].findings) && failures[kind].findings[i]; i++) {
        for (uint32_t at = 0; at <= advice->findings.count; at++) {
            bool listed = at < advice->findings.count;
            const rs_finding *finding = listed ? &advice->findings.list[at] : &advice->doubt;
            if ((listed || finding->doubt == RS_DOUBT_RISING) &&
                strcmp(finding->kind, failures[kind].findings[i]) == 0)
                return finding;
        }
    }
    return NULL;
}

void rs_follow_failure(rs_snapshot *snapshot) {
    rs_advice *advice = &snapshot->advice;
    const rs_out_of_memory *error = &snapshot->out_of_memory;
    if (!error->timestamp_ms)
        return;
    bool is_new = error->timestamp_ms != advice->failure_ms;
    advice->failure_ms = error->timestamp_ms;
    const rs_finding *finding = explaining_finding(advice, error->kind);
    if (finding) {
        advice->failure = *finding;
    } else if (error->kind != RS_OUT_OF_HEAP && is_new) {
        advice->failure = (rs_finding){0};
        RS_APPEND(advice->failure.action, "%s", failures[error->kind].action);
    } else if (error->kind == RS_OUT_OF_HEAP && (is_new || may_know_more(snapshot))) {
        advice->failure = (rs_finding){.key = snapshot->scan.holders.number};
        explain_heap(snapshot, &advice->failure);
    }
}

static const char *failed_frame(const rs_snapshot *snapshot) {
    const char *stack[RS_OUT_OF_MEMORY_DEPTH];
    for (uint32_t i = 0; i < snapshot->out_of_memory.depth; i++)
        stack[i] = snapshot->out_of_memory.stack[i];
    return rs_own_frame(snapshot, stack, snapshot->out_of_memory.depth);
}

void rs_explain_failure(const rs_snapshot *snapshot, rs_verdict *verdict) {
    const rs_out_of_memory *error = &snapshot->out_of_memory;
    const rs_finding *cause = &snapshot->advice.failure;
    const char *frame = failed_frame(snapshot);
    double age = rs_seconds(snapshot->now_ns) - rs_seconds(error->time_ns);
    verdict->state = RS_VERDICT_FAILED;
    verdict->kind = cause->kind;
    RS_APPEND(verdict->summary, "%s", failures[error->kind].words);
    if (age >= 1) /* a file that was saved at the error must not say "0 s ago" for ever */
        RS_APPEND(verdict->summary, " %s ago,", rs_time_words(age).text);
    if (error->thread[0])
        RS_APPEND(verdict->summary, " in thread \"%s\"", rs_name_words(error->thread).text);
    if (frame && !rs_belongs_to_jdk(frame))
        RS_APPEND(verdict->summary, " at %s", rs_name_words(frame).text);
    RS_APPEND(verdict->summary, ".%s%.*s", cause->summary[0] ? " " : "", rs_first_sentence(cause->summary),
              cause->summary);
    RS_APPEND(verdict->action, "%s", cause->action);
    RS_APPEND(verdict->holder, "%s", cause->holder);
}
