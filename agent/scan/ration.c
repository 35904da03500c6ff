#include "scan/ration.h"

#include "os/clock.h"

#define FIRST_NS (3 * RS_SECOND)
#define SHORTEST_GAP_NS (10 * RS_SECOND)

/* Scans may take 0.1% of the wall time, and surveys 0.5% of the CPUs. */
enum { SCAN_PART = 1000, SURVEY_PART = 200, MOST_DOUBLINGS = 6 };
/* A JVM is idle while it collects nothing, grows by less than 2% and 4 MiB, and uses under 5% of a CPU. */
enum { IDLE_GROWTH_PART = 50, IDLE_GROWTH_BYTES = 4 << 20, IDLE_CPU_PART = 20 };

rs_ration rs_ration_start(uint64_t now_ns) {
    return (rs_ration){.next_ns = now_ns + FIRST_NS};
}

static bool was_idle(const rs_activity *then, const rs_activity *now) {
    return now->pauses == then->pauses &&
           now->used_bytes <= then->used_bytes + then->used_bytes / IDLE_GROWTH_PART + IDLE_GROWTH_BYTES &&
           now->cpu_ns - then->cpu_ns < (now->now_ns - then->now_ns) / IDLE_CPU_PART;
}

bool rs_ration_due(const rs_ration *ration, const rs_options *options, const rs_activity *now) {
    if (options->scan == RS_SCAN_PERIODIC)
        return !ration->looked || now->now_ns - ration->last.now_ns >= options->scan_period_ns;
    return options->scan == RS_SCAN_AUTO && now->now_ns >= ration->next_ns &&
           !(ration->looked && was_idle(&ration->last, now));
}

static void wait_at_least(rs_ration *ration, const rs_activity *now, uint64_t gap_ns) {
    uint64_t next_ns = now->now_ns + (gap_ns > SHORTEST_GAP_NS ? gap_ns : SHORTEST_GAP_NS);
    ration->next_ns = next_ns > ration->next_ns ? next_ns : ration->next_ns;
    ration->looked = true;
    ration->last = *now;
}

void rs_ration_scanned(rs_ration *ration, const rs_activity *now, uint64_t duration_ns, bool finished) {
    ration->failures = finished ? 0 : ration->failures + (ration->failures < MOST_DOUBLINGS);
    wait_at_least(ration, now, duration_ns * SCAN_PART << ration->failures);
}

void rs_ration_surveyed(rs_ration *ration, const rs_activity *now, uint64_t cpu_ns, double cpus) {
    wait_at_least(ration, now, (uint64_t)((double)cpu_ns * SURVEY_PART / cpus));
}
