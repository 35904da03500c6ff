#include "survey/trace.h"

#include "mark/roots.h"
#include "os/clock.h"
#include "survey/queue_recovery.h"

/* A pass gives up after so many repairs, or when they have taken so many times its longest round. */
enum { MOST_ROUNDS = 60, MOST_EFFORT = 6 };
#define LEAST_EFFORT_NS (300 * RS_MS)

/* A collector that never rests leaves some damage in every round. A round will do if it agrees with the one
 * before, and what was lost in it is small: this part of the live bytes, times its number, up to a limit. */
enum { TOLERATED_PART = 200, MOST_TOLERATED = 3, MOST_TOLERATED_WITHOUT_YOUNG = 6 };
enum { MOST_UNLINKED_ROUNDS = 3 };

/* Clearly less than expected is less by this part. */
enum { SHORTFALL_PART = 33, MOST_TRACES = 4 };

typedef struct trace {
    rs_mark *mark;
    rs_damage damage;
    uint64_t began_cpu_ns, longest_cpu_ns;
    uint64_t trusted_bytes; /* found by the last round that lost no work, or else expected; 0 if neither */
    unsigned rounds, unlinked_rounds;
} trace;

static uint64_t effort_ns(const trace *run) {
    return rs_thread_cpu_ns() - (run->damage.interlude ? run->damage.interlude->cpu_ns : 0);
}

static bool advance(trace *run, uint16_t below_rank) {
    rs_mark *mark = run->mark;
    rs_catch_up(mark, &run->damage);
    bool advanced = rs_mark_running(mark) && rs_mark_advance(mark->workers, below_rank);
    /* A root that was read after a pause may have been passed over. */
    run->damage.lost_work |= advanced && mark->cache->pauses != mark->heap->pause_count();
    return advanced;
}

/* Marks all that can be reached below a rank. Returns false if a long queue was lost. */
static bool run_round(trace *run, uint16_t below_rank) {
    rs_mark *mark = run->mark;
    size_t next_queue = 0;
    bool lost = false;
    mark->trail->unlinked = 0;
    do
        rs_work_off(mark, &run->damage);
    while (advance(run, RS_RANK_STACK) || rs_follow_queues(mark, &run->damage, &next_queue, &lost) ||
           advance(run, below_rank));
    /* Some other way led to a node that had just been taken, and the queue's head has moved on since. */
    if (mark->trail->unlinked && run->unlinked_rounds++ < MOST_UNLINKED_ROUNDS)
        run->damage.any = run->damage.lost_work = true;
    return !lost;
}

static uint64_t tolerance(const trace *run, uint64_t bytes, unsigned round) {
    const rs_mark *mark = run->mark;
    bool generational = memchr(mark->map.young + 1, true, mark->heap->regions) && !mark->heap->uncolour;
    unsigned most = generational ? MOST_TOLERATED : MOST_TOLERATED_WITHOUT_YOUNG;
    return bytes / TOLERATED_PART * (round < most ? round : most);
}

static rs_trace_outcome settle(trace *run, uint16_t below_rank) {
    rs_mark *mark = run->mark;
    uint64_t before = 0;
    for (unsigned round = 1;; round++) {
        uint64_t began = effort_ns(run);
        if (round > 1)
            rs_repair(mark, &run->damage);
        bool queues_whole = run_round(run, below_rank);
        if (!rs_mark_running(mark))
            return RS_TRACE_ENDED;
        uint64_t bytes = rs_mark_live_bytes(mark, mark->counts) + run->damage.lost_bytes;
        uint64_t slack = tolerance(run, bytes, round);
        bool agrees = (bytes > before ? bytes - before : before - bytes) <= slack;
        before = bytes;
        /* Work that was lost may hide anything, and the same in every round. */
        run->trusted_bytes = run->damage.lost_work ? run->trusted_bytes : bytes;
        bool small = agrees && run->damage.lost_bytes <= slack && run->trusted_bytes &&
                     bytes + slack >= run->trusted_bytes;
        if (queues_whole && (!run->damage.any || small))
            return RS_TRACE_WHOLE;
        uint64_t now = effort_ns(run);
        run->longest_cpu_ns = now - began > run->longest_cpu_ns ? now - began : run->longest_cpu_ns;
        if (++run->rounds == MOST_ROUNDS ||
            now - run->began_cpu_ns > MOST_EFFORT * run->longest_cpu_ns + LEAST_EFFORT_NS)
            return RS_TRACE_OVERTAKEN;
    }
}

static rs_trace_outcome trace_once(rs_mark *mark, rs_pass pass, uint64_t expected_bytes, bool may_start_over,
                                   const rs_damage *none) {
    trace run = {.mark = mark, .damage = *none, .trusted_bytes = expected_bytes};
    run.began_cpu_ns = effort_ns(&run);
    rs_mark_begin(mark, pass);
    rs_catch_up(mark, &run.damage);
    run.damage = *none;
    run.damage.may_start_over = may_start_over;
    /* What fields keep is made whole first, or it would be put down to a stack that also reaches it. */
    rs_trace_outcome outcome = settle(&run, RS_RANK_STACK);
    return outcome == RS_TRACE_WHOLE ? settle(&run, RS_RANK_END) : outcome;
}

rs_trace_outcome rs_trace(rs_mark *mark, rs_pass pass, uint64_t expected_bytes, uint32_t *epochs,
                          const rs_interlude *interlude) {
    const rs_damage none = {.epochs = epochs, .interlude = interlude};
    for (int traces = 0; traces < MOST_TRACES; traces++) {
        rs_trace_outcome outcome = trace_once(mark, pass, expected_bytes, true, &none);
        if (atomic_load(&mark->ending) == RS_MARK_STARTING_OVER)
            outcome = trace_once(mark, pass, expected_bytes, false, &none);
        uint64_t bytes = rs_mark_live_bytes(mark, mark->counts);
        uint64_t most = mark->plan.most_expected && pass != RS_PASS_SETS && !traces
                            ? *mark->plan.most_expected
                            : UINT64_MAX;
        expected_bytes = most < expected_bytes ? most : expected_bytes;
        if (outcome != RS_TRACE_WHOLE || bytes >= expected_bytes - expected_bytes / SHORTFALL_PART)
            return outcome;
        expected_bytes = bytes;
    }
    return RS_TRACE_OVERTAKEN;
}
