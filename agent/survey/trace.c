#include "survey/trace.h"

#include "mark/roots.h"
#include "os/clock.h"
#include "survey/heads.h"

/* A pass gives up after so many repairs, or when they have taken so many times its longest round, and this
 * many steps more. */
enum { MOST_ROUNDS = 60, MOST_EFFORT = 6, LEAST_EFFORT = 8 << 20 };

/* A collector that never rests undoes some work in every round. A round will do if it agrees with the one
 * before, and what was lost in it is small: this part of the live bytes, times its number, up to a limit. */
enum { TOLERATED_PART = 200, MOST_TOLERATED = 3, MOST_TOLERATED_WITHOUT_YOUNG = 6 };

/* Clearly less than expected is less by this part, and likewise for more. */
enum { SHORTFALL_PART = 33, EXCESS_PART = 10, MOST_TRACES = 4 };

typedef struct trace {
    rs_tracer tracer;
    rs_heads heads;
    uint64_t began_ns;
    uint64_t began_effort, longest_effort;
    uint64_t trusted_bytes; /* found by the last round that lost no work, or else expected; 0 if neither */
    unsigned repairs;
} trace;

static uint64_t effort(const rs_mark *mark) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        sum += mark->workers[i].effort;
    return sum;
}

static bool advance(rs_tracer *tracer, uint16_t below_rank) {
    rs_mark *mark = tracer->mark;
    rs_catch_up(tracer);
    bool advanced = rs_mark_running(mark) && rs_mark_advance(mark->workers, below_rank);
    /* A root that was read after a pause may have been passed over. */
    tracer->lost.work |= advanced && rs_mark_behind(mark);
    return advanced;
}

/* Marks all that can be reached below a rank. */
static void run_round(trace *run, uint16_t below_rank) {
    run->heads.round++;
    run->heads.lost = false;
    do
        rs_work_off(&run->tracer);
    while (advance(&run->tracer, RS_RANK_STACK) || rs_follow_heads(&run->tracer, &run->heads) ||
           advance(&run->tracer, below_rank));
}

static uint64_t tolerance(const rs_mark *mark, uint64_t bytes, unsigned round) {
    bool generational = false;
    for (uint32_t zone = 1; zone < mark->map.zone_count && !mark->heap->uncolour; zone++)
        generational |= mark->map.zones[zone].young;
    unsigned most = generational ? MOST_TOLERATED : MOST_TOLERATED_WITHOUT_YOUNG;
    return bytes / TOLERATED_PART * (round < most ? round : most);
}

static rs_trace_outcome settle(trace *run, uint16_t below_rank) {
    rs_mark *mark = run->tracer.mark;
    const rs_losses *lost = &run->tracer.lost;
    uint64_t before = 0;
    for (unsigned round = 1;; round++) {
        uint64_t began = effort(mark);
        if (round > 1)
            rs_repair(&run->tracer);
        run_round(run, below_rank);
        if (!rs_mark_running(mark))
            return RS_TRACE_ENDED;
        uint64_t bytes = rs_mark_live_bytes(mark, mark->counts) + lost->bytes;
        uint64_t slack = tolerance(mark, bytes, round);
        bool agrees = (bytes > before ? bytes - before : before - bytes) <= slack;
        before = bytes;
        /* Work that was lost may hide anything, and the same in every round. */
        run->trusted_bytes = lost->work ? run->trusted_bytes : bytes;
        bool small =
            agrees && lost->bytes <= slack && run->trusted_bytes && bytes + slack >= run->trusted_bytes;
        if (!run->heads.lost && (!lost->any || small))
            return RS_TRACE_WHOLE;
        uint64_t now = effort(mark);
        run->longest_effort = now - began > run->longest_effort ? now - began : run->longest_effort;
        if (++run->repairs == MOST_ROUNDS ||
            now - run->began_effort > MOST_EFFORT * run->longest_effort + LEAST_EFFORT)
            return RS_TRACE_OVERTAKEN;
    }
}

static rs_trace_outcome trace_once(trace *run, rs_task *task, const rs_trace_order *order,
                                   uint64_t expected_bytes, bool may_start_over) {
    rs_mark *mark = task->mark;
    *run = (trace){.tracer = {.task = task, .mark = mark, .epochs = order->epochs},
                   .trusted_bytes = expected_bytes,
                   .began_effort = effort(mark)};
    rs_mark_begin(mark, order->pass);
    rs_catch_up(&run->tracer);
    run->began_ns = rs_now_ns();
    run->tracer.lost = (rs_losses){0};
    run->tracer.may_start_over = may_start_over;
    /* What fields keep is made whole first, or it would be put down to a stack that also reaches it. */
    rs_trace_outcome outcome = settle(run, RS_RANK_STACK);
    return outcome == RS_TRACE_WHOLE ? settle(run, RS_RANK_END) : outcome;
}

static bool falls_short(const trace *run, uint64_t bytes, uint64_t expected) {
    return run->heads.found_class || bytes < expected - expected / SHORTFALL_PART;
}

/* Without a repair no slot is read twice, so nothing can have been counted in two forms. */
static bool may_count_twice(const trace *run, uint64_t bytes, uint64_t expected) {
    return run->repairs && expected && bytes > expected + expected / EXCESS_PART;
}

rs_trace_result rs_trace(rs_task *task, const rs_trace_order *order) {
    rs_mark *mark = task->mark;
    rs_trace_result result = {.live_bytes = *order->expected_bytes};
    trace run;
    for (int traces = 0; traces < MOST_TRACES; traces++) {
        uint64_t before = result.live_bytes;
        result.outcome = trace_once(&run, task, order, before, true);
        if (atomic_load(&mark->ending) == RS_MARK_STARTING_OVER)
            result.outcome = trace_once(&run, task, order, before, false);
        result.live_bytes = rs_mark_live_bytes(mark, mark->counts);
        result.middle_ns = run.began_ns + (rs_now_ns() - run.began_ns) / 2;
        uint64_t expected = *order->expected_bytes;
        /* A heap that grows fast exceeds every expectation, so that is doubted only once. */
        bool too_much =
            !traces && order->until_believed && may_count_twice(&run, result.live_bytes, expected);
        result.believed = !too_much && !falls_short(&run, result.live_bytes,
                                                    traces && before < expected ? before : expected);
        if (result.outcome != RS_TRACE_WHOLE || result.believed || !order->until_believed)
            return result;
    }
    result.outcome = RS_TRACE_OVERTAKEN;
    return result;
}
