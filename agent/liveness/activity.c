#include "liveness/activity.h"

#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "mark/heap_map.h"
#include "os/account.h"
#include "os/clock.h"
#include "os/workers.h"

/* Tables and copies of pages take about this much, and labels at least this part of the heap. If a marking
 * needs more after all, the account stops it. */
enum { FIXED_BYTES = 4 << 20, FIXED_LABEL_BYTES = 1 << 20, LABEL_PART = 100 };

uint64_t rs_marking_needs(uint64_t heap_bytes, bool with_holders) {
    uint64_t marks = FIXED_BYTES + rs_heap_map_cost(&rs_heap_layout, heap_bytes);
    uint64_t labels = with_holders ? FIXED_LABEL_BYTES + heap_bytes / LABEL_PART : 0;
    return rs_account_held() + 2 * (marks + labels);
}

rs_activity rs_activity_now(const rs_snapshot *snapshot, const rs_means *means, bool with_cpu) {
    const rs_collections *collections = &snapshot->collections;
    uint64_t used = snapshot->heap.used_bytes;
    uint64_t kept =
        collections->known && collections->used_after_bytes > 0 ? (uint64_t)collections->used_after_bytes : 0;
    /* A survey has marks only where something is live. */
    uint64_t marked = kept && kept < used ? kept : used;
    return (rs_activity){.now_ns = rs_now_ns(),
                         .cpus = means->cpus,
                         .cpu_ns =
                             with_cpu ? rs_process_cpu_ns() - rs_workers_cpu_ns() - rs_thread_cpu_ns() : 0,
                         .pauses = rs_heap_pause_count(),
                         .used_bytes = used,
                         .kept_bytes = kept,
                         .max_bytes = snapshot->jvm.max_heap_bytes,
                         .tenured_bytes = snapshot->jvm.tenured_bytes,
                         .after_full = collections->after_full,
                         .lost = collections->lost_in_10_seconds,
                         .wants_holders = snapshot->memory.wants_holders,
                         .watched = snapshot->now_ns < means->watched_until_ns,
                         .settled_until_ns = snapshot->advice.settled_until_ns,
                         .scan_pause_ns = means->scan_pause_ns,
                         .spare_bytes = means->spare_bytes,
                         .needs_bytes = {rs_marking_needs(marked, false), rs_marking_needs(marked, true)}};
}
