#include "liveness/schedule.h"

#include "os/clock.h"

#define FIRST_NS (3 * RS_SECOND)
#define SHORTEST_GAP_NS (10 * RS_SECOND)

/* Scans may take 0.1% of the wall time, and surveys 0.5% of the CPUs. */
enum { SCAN_PART = 1000, SURVEY_PART = 200, MOST_DOUBLINGS = 6 };
/* A JVM is idle while it collects nothing, grows by less than 2% and 4 MiB, and uses under 5% of a CPU. */
enum { IDLE_GROWTH_PART = 50, IDLE_GROWTH_BYTES = 4 << 20, IDLE_CPU_PART = 20 };

rs_schedule rs_schedule_start(uint64_t now_ns) {
    return (rs_schedule){.next_ns = now_ns + FIRST_NS};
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
           !(schedule->looked && was_idle(&schedule->last, now));
}

static void wait_at_least(rs_schedule *schedule, const rs_activity *now, uint64_t gap_ns) {
    uint64_t next_ns = now->now_ns + (gap_ns > SHORTEST_GAP_NS ? gap_ns : SHORTEST_GAP_NS);
    schedule->next_ns = next_ns > schedule->next_ns ? next_ns : schedule->next_ns;
    schedule->looked = true;
    schedule->last = *now;
}

void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns, bool finished) {
    schedule->failures = finished ? 0 : schedule->failures + (schedule->failures < MOST_DOUBLINGS);
    wait_at_least(schedule, now, duration_ns * SCAN_PART << schedule->failures);
}

void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, uint64_t cpu_ns, double cpus) {
    wait_at_least(schedule, now, (uint64_t)((double)cpu_ns * SURVEY_PART / cpus));
}
