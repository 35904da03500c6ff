#include "liveness/schedule.h"

#include "os/clock.h"

#include <math.h>

#define FIRST_NS (3 * RS_SECOND)
#define LATE_NS (10 * RS_SECOND)
#define SHORTEST_GAP_NS (10 * RS_SECOND)

/* Scans may take 0.1% of the wall time, and surveys 0.1% of the CPUs. */
enum { SCAN_PART = 1000, SURVEY_PART = 1000, MOST_DOUBLINGS = 6 };
/* A JVM is idle while it collects nothing, grows by less than 2% and 4 MiB, and uses under 5% of a CPU. */
enum { IDLE_GROWTH_PART = 50, IDLE_GROWTH_BYTES = 4 << 20, IDLE_CPU_PART = 20 };

/* A survey is urgent when what collections leave has risen by a tenth of the maximum heap; has doubled; or is
 * over 85% of it, and was under that or 2% lower. */
enum { RISE_PART = 10, DOUBLING_BYTES = 64 << 20, FULL_PERCENT = 85, FULL_RISE_PART = 50, ROOM_PART = 5 };
/* Live bytes have not risen if they differ by less than this part. */
enum { NOISE_PART = 50 };
/* Urgent surveys take an eighth of one CPU for counting and another for holders, which can cost many times as
 * much and must not hold the counts up. They stop once they have taken this much CPU time, or that of so many
 * surveys, and earn it back at 0.05% of one. */
enum { URGENT_PART = 8, URGENT_SURVEYS = 12, EARNING_PART = 2000 };
#define SAVED_NS (8 * RS_SECOND) /* of the time that counts have left unused */
#define URGENT_NS (30.0 * RS_SECOND)
/* After a survey that gave no figures or no holders, so many more are tried as if they were urgent. */
enum { URGENT_RETRIES = 2 };

rs_schedule rs_schedule_start(uint64_t now_ns) {
    return (rs_schedule){.next_ns = now_ns + FIRST_NS, .next_urgent_ns = now_ns + FIRST_NS};
}

static double urgent_spent_ns(const rs_schedule *schedule, uint64_t now_ns) {
    double spent = schedule->urgent_spent_ns - (double)(now_ns - schedule->last.now_ns) / EARNING_PART;
    return spent > 0 ? spent : 0;
}

static bool has_risen(uint64_t from, const rs_activity *now) {
    return now->kept_bytes >= from + now->max_bytes / RISE_PART ||
           now->kept_bytes >= 2 * from + DOUBLING_BYTES;
}

/* A heap that goes up and down, with garbage or with batches of work, gets one survey out of turn for that in
 * each turn. */
static bool has_filled(const rs_schedule *schedule, const rs_activity *now) {
    uint64_t marked = schedule->began.kept_bytes;
    uint64_t full = now->max_bytes / 100 * FULL_PERCENT;
    return has_risen(schedule->rose_again ? schedule->highest_kept_bytes : schedule->lowest_kept_bytes,
                     now) ||
           (now->kept_bytes > full &&
            (marked <= full || now->kept_bytes >= marked + now->max_bytes / FULL_RISE_PART));
}

/* Garbage can hide a rise: Shenandoah leaves as much of it as there is room for, and Parallel collects
 * seldom. The steps shrink with the room, so that a figure comes before the collector takes all the time. */
static bool should_have_risen(const rs_schedule *schedule, const rs_activity *now) {
    uint64_t room = now->max_bytes > schedule->live_bytes ? now->max_bytes - schedule->live_bytes : 0;
    double step = fmax(fmin((double)now->max_bytes / RISE_PART, (double)room / ROOM_PART),
                       (double)now->max_bytes / FULL_RISE_PART);
    return schedule->live_bytes_per_ns * (double)(now->now_ns - schedule->live_ns) >= step &&
           (double)now->used_bytes >= (double)schedule->live_bytes + step;
}

bool rs_schedule_brief(const rs_schedule *schedule, const rs_activity *now) {
    return schedule->uncounted || now->now_ns < schedule->next_holders_ns;
}

bool rs_schedule_urgent(rs_schedule *schedule, const rs_options *options, const rs_activity *now) {
    if (now->kept_bytes < schedule->lowest_kept_bytes)
        schedule->lowest_kept_bytes = now->kept_bytes;
    bool automatic = options->scan == RS_SCAN_AUTO && now->max_bytes;
    bool filled = automatic && has_filled(schedule, now);
    if (!automatic || !(filled || schedule->awaited))
        schedule->wanted_ns = 0;
    else if (filled && !schedule->wanted_ns)
        schedule->wanted_ns = now->now_ns;
    double spent = urgent_spent_ns(schedule, now->now_ns);
    bool retry = schedule->owing && (schedule->uncounted || !rs_schedule_brief(schedule, now));
    return automatic && now->now_ns >= schedule->next_urgent_ns &&
           (spent < URGENT_NS || spent < URGENT_SURVEYS * (double)schedule->survey_cpu_ns) &&
           (retry || filled || should_have_risen(schedule, now));
}

bool rs_schedule_late(const rs_schedule *schedule, uint64_t now_ns) {
    return schedule->live_ns && schedule->wanted_ns && now_ns - schedule->wanted_ns >= LATE_NS;
}

static bool was_idle(const rs_activity *then, const rs_activity *now) {
    return now->pauses == then->pauses &&
           now->used_bytes <= then->used_bytes + then->used_bytes / IDLE_GROWTH_PART + IDLE_GROWTH_BYTES &&
           now->cpu_ns - then->cpu_ns < (now->now_ns - then->now_ns) / IDLE_CPU_PART;
}

bool rs_schedule_due(const rs_schedule *schedule, const rs_options *options, const rs_activity *now) {
    if (options->scan == RS_SCAN_PERIODIC)
        return !schedule->looked || now->now_ns - schedule->last.now_ns >= options->scan_period_ns;
    return options->scan == RS_SCAN_AUTO && now->now_ns >= schedule->next_ns &&
           !(schedule->known && schedule->steady && was_idle(&schedule->last, now));
}

uint64_t rs_schedule_expected(const rs_schedule *schedule, const rs_activity *now) {
    uint64_t rise =
        now->kept_bytes > schedule->live_kept_bytes ? now->kept_bytes - schedule->live_kept_bytes : 0;
    if (schedule->live_bytes < schedule->live_kept_bytes)
        rise = (uint64_t)((double)rise * (double)schedule->live_bytes / (double)schedule->live_kept_bytes);
    return schedule->live_bytes ? schedule->live_bytes + rise : now->kept_bytes;
}

void rs_schedule_began(rs_schedule *schedule, const rs_activity *now, bool urgent) {
    uint64_t highest = schedule->highest_kept_bytes;
    schedule->rose_again = urgent && (schedule->rose_again || !has_risen(highest, now));
    /* A height that is not reached again is forgotten little by little. */
    highest = urgent ? highest : highest / 8 * 7 + now->kept_bytes / 8;
    schedule->highest_kept_bytes = now->kept_bytes > highest ? now->kept_bytes : highest;
    if (!urgent)
        schedule->highest_live_bytes = schedule->highest_live_bytes / 8 * 7 + schedule->live_bytes / 8;
    /* One in its turn may be slow, and must not hide a rise until it has figures. */
    if (urgent)
        schedule->lowest_kept_bytes = now->kept_bytes;
    schedule->owing = false;
    schedule->awaited |= urgent;
    schedule->live_bytes_per_ns = urgent ? 0 : schedule->live_bytes_per_ns;
    schedule->began = *now;
}

void rs_schedule_counted(rs_schedule *schedule, const rs_activity *now, uint64_t live_bytes) {
    uint64_t highest = schedule->highest_live_bytes;
    bool rose = highest && live_bytes > highest + highest / NOISE_PART && now->now_ns > schedule->live_ns;
    schedule->live_bytes_per_ns =
        rose ? (double)(live_bytes - schedule->live_bytes) / (double)(now->now_ns - schedule->live_ns) : 0;
    schedule->highest_live_bytes = live_bytes > highest ? live_bytes : highest;
    schedule->uncounted = schedule->awaited = false;
    schedule->wanted_ns = 0;
    schedule->live_ns = now->now_ns;
    schedule->live_bytes = live_bytes;
    schedule->live_kept_bytes = now->kept_bytes;
    schedule->lowest_kept_bytes = schedule->began.kept_bytes;
}

void rs_schedule_missed(rs_schedule *schedule) {
    schedule->uncounted = schedule->owing = true;
}

void rs_schedule_pay_count(rs_schedule *schedule, uint64_t cpu_ns) {
    if (schedule->next_urgent_ns + SAVED_NS < schedule->began.now_ns)
        schedule->next_urgent_ns = schedule->began.now_ns - SAVED_NS;
    schedule->next_urgent_ns += URGENT_PART * cpu_ns;
}

static void ended(rs_schedule *schedule, const rs_activity *now, uint64_t gap_ns, bool finished) {
    uint64_t next_ns = now->now_ns + (gap_ns > SHORTEST_GAP_NS ? gap_ns : SHORTEST_GAP_NS);
    schedule->next_ns = next_ns > schedule->next_ns ? next_ns : schedule->next_ns;
    schedule->urgent_spent_ns = urgent_spent_ns(schedule, now->now_ns);
    schedule->looked = true;
    schedule->known = finished;
    schedule->steady = now->pauses == schedule->began.pauses &&
                       now->used_bytes <= schedule->began.used_bytes + IDLE_GROWTH_BYTES;
    schedule->last = *now;
}

void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns, bool finished) {
    schedule->scan_failures =
        finished ? 0 : schedule->scan_failures + (schedule->scan_failures < MOST_DOUBLINGS);
    schedule->failures = finished ? 0 : schedule->failures;
    ended(schedule, now, duration_ns * SCAN_PART << schedule->scan_failures, finished || schedule->known);
}

void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, const rs_survey_cost *cost) {
    schedule->failures = cost->finished ? 0 : schedule->failures + 1;
    ended(schedule, now, (uint64_t)((double)cost->cpu_ns * SURVEY_PART / cost->cpus), cost->finished);
    schedule->uncounted = cost->uncounted;
    schedule->owing = cost->finished ? cost->brief || cost->uncounted : schedule->failures <= URGENT_RETRIES;
    schedule->urgent_spent_ns += cost->urgent ? (double)cost->cpu_ns : 0;
    if (cost->brief)
        return;
    schedule->next_holders_ns = now->now_ns - cost->wall_ns + URGENT_PART * cost->holders_cpu_ns;
    schedule->survey_cpu_ns = cost->cpu_ns;
}
