#include "liveness/schedule.h"

#include "os/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define FIRST_NS (3 * RS_SECOND)
#define SHORTEST_TURN_NS (10 * RS_SECOND)
#define LONGEST_TURN_NS (7200 * RS_SECOND)
#define WATCHED_GAP_NS (5 * RS_SECOND)
#define LATE_NS (10 * RS_SECOND)

/* Shares of the JVM's CPUs; for scans, of the wall time. */
#define IN_TURN_SHARE 0.001
#define SOON_SHARE 0.005
#define BURST_SHARE (1.0 / 16) /* for each job */
#define RESERVE_SHARE 0.00025
/* The depths of the allowances, for each CPU. The reserve also holds at least so many surveys. */
#define BURST_DEPTH_NS (0.5 * RS_SECOND)
#define RESERVE_DEPTH_NS (15.0 * RS_SECOND)
enum { RESERVE_SURVEYS = 12, RETRIES = 2, RISES_FOR_VERDICT = 3 };
#define URGENT_RESERVE 0.5 /* the part that is kept for what is urgent */

/* Shares of the time for which figures hold, and of that for which the verdict has been open. */
#define RENEWAL_AGE 0.75
#define OPEN_GAP 0.5

/* Shares of the maximum heap. */
#define LARGE_STEP 0.1
#define SMALL_STEP 0.02
#define NEARLY_FULL 0.85
/* A rise of the live bytes is at least this share of them. */
#define NOISE 0.02

/* A JVM is idle while it collects nothing, and stays under these. */
#define IDLE_GROWTH 0.02
#define IDLE_GROWTH_BYTES (4 << 20)
#define IDLE_CPUS 0.05

/* A JVM thrashes if it loses this share of its time, with this share of its room for old data in use. One
 * that loses as much with room to spare is only building its heap. */
#define THRASHING_SHARE 0.5
#define THRASHING_FULLNESS (2.0 / 3)
#define LAST_RESORT_GAP_NS (600 * RS_SECOND)
enum { LAST_RESORT_PAUSES = 3 };

/* What a full collection leaves can include this share of the heap in dead objects. */
#define DEAD_WOOD 0.05

/* A survey is starved if it has had less than this share of a CPU for so long, unless a quota holds it back;
 * or if the collector has stopped the JVM for half of its time, and for so long. */
#define LEAST_CPU_SHARE 0.025
#define STARVATION_NS (20 * RS_SECOND)
#define STOPPED_NS (5 * RS_SECOND)

rs_schedule rs_schedule_start(uint64_t now_ns) {
    return (rs_schedule){.job = RS_JOB_NONE, .first_ns = now_ns + FIRST_NS, .rise_bytes_per_ns = -1};
}

static double debt_of(const rs_allowance *allowance, double share, const rs_activity *now) {
    return fmax(0, allowance->debt_ns - share * now->cpus * (double)(now->now_ns - allowance->at_ns));
}

static void charge(rs_allowance *allowance, double share, const rs_activity *now, double cpu_ns) {
    *allowance = (rs_allowance){debt_of(allowance, share, now) + cpu_ns, now->now_ns};
}

/* The part of the reserve that is left. */
static double reserve_left(const rs_schedule *schedule, const rs_activity *now) {
    double depth =
        fmax(RESERVE_DEPTH_NS * now->cpus, RESERVE_SURVEYS * (double)schedule->jobs[RS_JOB_HOLDERS].cpu_ns);
    return 1 - debt_of(&schedule->reserve, RESERVE_SHARE, now) / depth;
}

static bool can_afford(const rs_schedule *schedule, const rs_activity *now, rs_job job, rs_need need) {
    return need == RS_NEED_IN_TURN ||
           (reserve_left(schedule, now) > (need == RS_NEED_URGENT ? 0 : URGENT_RESERVE) &&
            debt_of(&schedule->jobs[job].allowance, BURST_SHARE, now) < BURST_DEPTH_NS * now->cpus);
}

static uint64_t needed_bytes(const rs_schedule *schedule, const rs_activity *now, rs_job job) {
    uint64_t learned = schedule->jobs[job].lacked_bytes / 4 * 5;
    return learned > now->needs_bytes[job] ? learned : now->needs_bytes[job];
}

static bool fits(const rs_schedule *schedule, const rs_activity *now, rs_job job) {
    return needed_bytes(schedule, now, job) <= now->spare_bytes;
}

static bool has_risen(uint64_t from, uint64_t to, double step, const rs_activity *now) {
    return (double)to >= (double)from + step * (double)now->max_bytes;
}

static bool has_filled(const rs_schedule *schedule, const rs_activity *now) {
    bool full = (double)now->kept_bytes > NEARLY_FULL * (double)now->max_bytes;
    return has_risen(schedule->highest_kept_bytes, now->kept_bytes, full ? SMALL_STEP : LARGE_STEP, now);
}

/* Garbage can hide a rise: Shenandoah leaves as much of it as there is room for, and Parallel collects
 * seldom. The steps shrink with the room, so that a figure comes before the collector takes all the time. */
static bool should_have_filled(const rs_schedule *schedule, const rs_activity *now) {
    const rs_job_record *count = &schedule->jobs[RS_JOB_COUNT];
    double room = 1 - (double)count->live_bytes / (double)now->max_bytes;
    double step = fmax(fmin(LARGE_STEP, room / 5), SMALL_STEP);
    double rise = schedule->rise_bytes_per_ns * (double)(now->now_ns - schedule->began.now_ns);
    return rise >= step * (double)now->max_bytes && has_risen(count->live_bytes, now->used_bytes, step, now);
}

static bool is_idle(const rs_activity *then, const rs_activity *now) {
    return now->pauses == then->pauses &&
           (double)now->used_bytes <= (double)then->used_bytes * (1 + IDLE_GROWTH) + IDLE_GROWTH_BYTES &&
           (double)now->cpu_ns - (double)then->cpu_ns < IDLE_CPUS * (double)(now->now_ns - then->now_ns);
}

/* A second count tells a rise from a steady heap, and further ones follow the rise. */
static bool is_in_doubt(const rs_schedule *schedule, const rs_activity *now) {
    return schedule->rise_bytes_per_ns != 0 || schedule->missed_bytes || now->wants_holders ||
           has_risen(schedule->highest_kept_bytes, now->kept_bytes, SMALL_STEP, now) ||
           has_risen(now->used_bytes, schedule->jobs[RS_JOB_COUNT].live_bytes, LARGE_STEP, now);
}

static uint64_t gap_after(double cost_ns, double share) {
    return (uint64_t)fmin(fmax(cost_ns / share, SHORTEST_TURN_NS), LONGEST_TURN_NS);
}

/* Figures are renewed before they go stale. While they leave the verdict open, the gaps grow with that time.
 * Either way the number of such surveys is only the logarithm of the time. */
static uint64_t verdict_gap_ns(const rs_schedule *schedule, const rs_activity *now) {
    double left_ns = (double)now->settled_until_ns - (double)schedule->began.now_ns;
    return gap_after(left_ns > 0 ? RENEWAL_AGE * left_ns : -OPEN_GAP * left_ns, 1);
}

/* When figures are wanted out of turn; UINT64_MAX if they are not. A doubt has to wait for its share of the
 * CPUs, but for the three surveys that the first verdict needs. */
static uint64_t soon_ns(const rs_schedule *schedule, const rs_activity *now) {
    uint64_t began_ns = schedule->began.now_ns;
    uint64_t for_verdict = now->settled_until_ns ? began_ns + verdict_gap_ns(schedule, now) : UINT64_MAX;
    uint64_t for_doubt =
        began_ns + gap_after((double)schedule->jobs[RS_JOB_HOLDERS].cpu_ns, SOON_SHARE * now->cpus);
    bool stays_open =
        now->settled_until_ns <= began_ns && began_ns >= schedule->first_ns + 2 * SHORTEST_TURN_NS;
    for_verdict = stays_open && for_verdict < for_doubt ? for_doubt : for_verdict;
    return is_in_doubt(schedule, now) && for_doubt < for_verdict ? for_doubt : for_verdict;
}

/* A job that has failed is tried a few times without waiting, and holders follow a mere count. */
static bool is_owed(const rs_schedule *schedule, rs_job job) {
    unsigned failures = schedule->jobs[job].failures;
    return failures <= RETRIES && (failures || (job == RS_JOB_HOLDERS && schedule->job == RS_JOB_COUNT));
}

static rs_need need_of(const rs_schedule *schedule, const rs_options *options, const rs_activity *now,
                       rs_job job) {
    if (options->scan == RS_SCAN_PERIODIC)
        return !schedule->ended_ns || now->now_ns - schedule->ended_ns >= options->scan_period_ns
                   ? RS_NEED_IN_TURN
                   : RS_NEED_NONE;
    if (options->scan == RS_SCAN_OFF || now->now_ns < schedule->first_ns)
        return RS_NEED_NONE;
    const rs_job_record *record = &schedule->jobs[job];
    bool active = now->cpu_ns && (record->failures || now->wants_holders || !is_idle(&schedule->began, now));
    if (!schedule->ended_ns || (active && now->now_ns >= schedule->turn_ns))
        return RS_NEED_IN_TURN;
    if (is_owed(schedule, job) || has_filled(schedule, now) || should_have_filled(schedule, now) ||
        (now->watched && job == RS_JOB_HOLDERS && now->now_ns - schedule->ended_ns >= WATCHED_GAP_NS))
        return RS_NEED_URGENT;
    return active && now->now_ns >= soon_ns(schedule, now) ? RS_NEED_SOON : RS_NEED_NONE;
}

static bool wants_last_resort(const rs_schedule *schedule, const rs_options *options,
                              const rs_activity *now) {
    const rs_job_record *holders = &schedule->jobs[RS_JOB_HOLDERS];
    bool thrashing = now->lost.span_ns >= FIRST_NS && rs_lost_share(&now->lost) >= THRASHING_SHARE &&
                     now->lost.paused_ns + now->lost.stalled_ns > now->lost.longest_ns / 2 * 3 &&
                     (double)now->kept_bytes >= THRASHING_FULLNESS * (double)now->tenured_bytes;
    bool known = holders->at.now_ns && (now->now_ns - holders->at.now_ns < now->lost.span_ns ||
                                        !has_risen(holders->live_bytes, now->kept_bytes, LARGE_STEP, now));
    return options->pause_ns && options->scan != RS_SCAN_OFF && thrashing && !known &&
           now->now_ns >= schedule->last_resort_ns &&
           now->scan_pause_ns <= LAST_RESORT_PAUSES * now->lost.longest_ns &&
           fits(schedule, now, RS_JOB_HOLDERS);
}

static void explain(const rs_schedule *schedule, const rs_activity *now, bool surveying, char *reason) {
    static const char *const doing[] = {"marking the heap", "measuring the holders"};
    static const char *const result[] = {"figures", "holders"};
    const rs_job_record *count = &schedule->jobs[RS_JOB_COUNT];
    bool late = count->at.now_ns && now->now_ns - count->at.now_ns >= LATE_NS && has_filled(schedule, now);
    for (rs_job job = RS_JOB_COUNT; job <= RS_JOB_HOLDERS && !reason[0]; job++) {
        if (!surveying && !fits(schedule, now, job))
            (void)snprintf(reason, RS_REASON_BYTES,
                           "%s needs %" PRIu64 " MiB to spare, and there are %" PRIu64, doing[job],
                           (needed_bytes(schedule, now, job) >> 20) + 1, now->spare_bytes >> 20);
        else if (schedule->jobs[job].failure)
            (void)snprintf(reason, RS_REASON_BYTES, "the last survey gave no %s: %s", result[job],
                           schedule->jobs[job].failure);
        else if (schedule->missed_bytes)
            (void)snprintf(reason, RS_REASON_BYTES,
                           "the last survey missed about %" PRIu64 " MiB that a full collection has kept",
                           schedule->missed_bytes >> 20);
        else if (late && (surveying || !can_afford(schedule, now, job, RS_NEED_URGENT)))
            (void)snprintf(reason, RS_REASON_BYTES,
                           "collections leave more in use than at the last survey, and %s",
                           surveying ? "the one under way has not caught up"
                                     : "surveys have had their share of the CPU for now");
    }
}

rs_decision rs_schedule_decide(const rs_schedule *schedule, const rs_options *options, const rs_activity *now,
                               bool surveying) {
    rs_decision decision = {.job = RS_JOB_NONE};
    if (options->scan == RS_SCAN_OFF || !now->max_bytes)
        return decision;
    explain(schedule, now, surveying, decision.reason);
    decision.short_of_memory = !surveying && !fits(schedule, now, RS_JOB_COUNT);
    uint64_t next_ns = schedule->ended_ns ? schedule->turn_ns : schedule->first_ns;
    if (schedule->ended_ns && soon_ns(schedule, now) < next_ns &&
        reserve_left(schedule, now) > URGENT_RESERVE)
        next_ns = soon_ns(schedule, now);
    decision.due_ns =
        options->scan == RS_SCAN_PERIODIC ? schedule->ended_ns + options->scan_period_ns : next_ns;
    if (wants_last_resort(schedule, options, now)) {
        decision.job = RS_JOB_LAST_RESORT;
        decision.need = RS_NEED_URGENT;
        decision.pressing = true;
        decision.pause_limit_ns = LAST_RESORT_PAUSES * now->lost.longest_ns;
        return decision;
    }
    /* Counting is the harder to overtake, so after a survey without figures it comes first. */
    rs_job first = schedule->jobs[RS_JOB_COUNT].failures % (RETRIES + 1) ? RS_JOB_COUNT : RS_JOB_HOLDERS;
    for (int job = (int)first; job >= RS_JOB_COUNT && decision.job == RS_JOB_NONE; job--) {
        rs_need need = need_of(schedule, options, now, (rs_job)job);
        if (surveying && !has_filled(schedule, now) && !now->watched)
            need = RS_NEED_NONE;
        if (need && fits(schedule, now, (rs_job)job) && can_afford(schedule, now, (rs_job)job, need)) {
            decision.job = (rs_job)job;
            decision.need = need;
            decision.pressing = need == RS_NEED_URGENT || now->watched || schedule->jobs[job].failures ||
                                (schedule->ended_ns && has_filled(schedule, now));
        }
    }
    return decision;
}

uint64_t rs_schedule_expected(const rs_schedule *schedule, const rs_activity *now) {
    const rs_job_record *count = &schedule->jobs[RS_JOB_COUNT];
    uint64_t expected = now->kept_bytes;
    if (now->after_full.count != count->at.after_full.count) {
        expected = now->after_full.used_bytes;
    } else if (count->at.now_ns) {
        double share = fmin(1, (double)count->live_bytes / ((double)count->at.kept_bytes + 1));
        double rise = fmax(0, (double)now->kept_bytes - (double)count->at.kept_bytes);
        expected = count->live_bytes + (uint64_t)(share * rise);
    }
    return expected < now->used_bytes ? expected : now->used_bytes;
}

void rs_schedule_began(rs_schedule *schedule, const rs_activity *now, rs_job job, rs_need need) {
    if (need == RS_NEED_IN_TURN) {
        schedule->highest_kept_bytes = 0;
        schedule->highest_live_bytes = schedule->jobs[RS_JOB_COUNT].live_bytes;
    }
    if (now->kept_bytes > schedule->highest_kept_bytes)
        schedule->highest_kept_bytes = now->kept_bytes;
    schedule->job = job;
    schedule->began = *now;
}

void rs_schedule_found(rs_schedule *schedule, const rs_activity *now, rs_job job, uint64_t live_bytes) {
    rs_job_record *record = &schedule->jobs[job];
    /* Only a marking's first count is held against the marking before. */
    if (job == RS_JOB_COUNT && record->at.now_ns && record->at.now_ns < schedule->began.now_ns) {
        bool rose = (double)live_bytes > (double)schedule->highest_live_bytes * (1 + NOISE);
        schedule->rise_bytes_per_ns =
            rose ? (double)(live_bytes - record->live_bytes) / (double)(now->now_ns - record->at.now_ns) : 0;
        schedule->rises = rose ? schedule->rises + 1 : 0;
    }
    /* A survey that finds less than such a collection has traced the heap again before it says so. */
    bool contradicted = now->after_full.count != schedule->began.after_full.count &&
                        has_risen(live_bytes, now->after_full.used_bytes, DEAD_WOOD, now) &&
                        schedule->job <= RS_JOB_HOLDERS;
    if (job == RS_JOB_COUNT)
        schedule->missed_bytes = contradicted ? now->after_full.used_bytes - live_bytes : 0;
    if (live_bytes > schedule->highest_live_bytes)
        schedule->highest_live_bytes = live_bytes;
    record->at = *now;
    record->live_bytes = live_bytes;
    record->failure = NULL;
    record->failures = 0;
    record->lacked_bytes = 0;
}

static void end_turn(rs_schedule *schedule, const rs_activity *now, uint64_t gap_ns) {
    schedule->ended_ns = now->now_ns;
    if (now->now_ns + gap_ns > schedule->turn_ns)
        schedule->turn_ns = now->now_ns + gap_ns;
}

void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, const rs_survey_cost *cost) {
    rs_job_record *record = &schedule->jobs[cost->job];
    double cpu_ns = (double)cost->cpu_ns;
    end_turn(schedule, now, gap_after(cpu_ns, IN_TURN_SHARE * now->cpus));
    if (cost->need != RS_NEED_IN_TURN) {
        charge(&schedule->reserve, RESERVE_SHARE, now, cpu_ns);
        /* A survey that was overtaken may have run long, and the next must not have to wait for that. */
        charge(&record->allowance, BURST_SHARE, now,
               cost->failure ? fmin(cpu_ns, BURST_DEPTH_NS * now->cpus) : cpu_ns);
    }
    if (!cost->failure) {
        record->cpu_ns = cost->cpu_ns;
        return;
    }
    record->lacked_bytes = cost->out_of_room ? now->spare_bytes : 0;
    for (rs_job job = cost->counted ? RS_JOB_HOLDERS : RS_JOB_COUNT; job <= cost->job; job++) {
        schedule->jobs[job].failure = cost->failure;
        schedule->jobs[job].failures++;
    }
}

void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns) {
    end_turn(schedule, now, (uint64_t)fmax((double)duration_ns / IN_TURN_SHARE, SHORTEST_TURN_NS));
}

/* Each try ends the survey under way, so even those that pause nothing are few. */
void rs_schedule_tried_last_resort(rs_schedule *schedule, const rs_activity *now, bool paused) {
    bool again = !paused && schedule->last_resort_failures < RETRIES;
    schedule->last_resort_failures = again ? schedule->last_resort_failures + 1 : 0;
    schedule->last_resort_ns = now->now_ns + (again ? SHORTEST_TURN_NS : LAST_RESORT_GAP_NS);
}

bool rs_schedule_is_outrun(const rs_schedule *schedule, const rs_activity *now) {
    double waited_ns = (double)now->now_ns -
                       fmax((double)schedule->began.now_ns, (double)schedule->jobs[RS_JOB_COUNT].at.now_ns);
    double rise = fmax((double)now->kept_bytes - (double)schedule->highest_kept_bytes,
                       schedule->rise_bytes_per_ns * waited_ns);
    return schedule->job == RS_JOB_HOLDERS && schedule->rise_bytes_per_ns != 0 &&
           schedule->rises < RISES_FOR_VERDICT && waited_ns >= LATE_NS &&
           rise >= LARGE_STEP * (double)now->max_bytes;
}

bool rs_is_starved(const rs_survey_progress *survey) {
    return (survey->wall_ns > STARVATION_NS && !survey->paced &&
            (double)survey->cpu_ns < LEAST_CPU_SHARE * (double)survey->wall_ns) ||
           (survey->stopped_ns > STOPPED_NS && survey->stopped_ns > survey->wall_ns / 2);
}
