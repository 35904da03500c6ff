#include "liveness/activity.h"

#include "hotspot/heap.h"
#include "os/clock.h"

rs_activity rs_activity_now(const rs_snapshot *snapshot, bool with_cpu) {
    int64_t kept = snapshot->collections.known ? snapshot->collections.used_after_bytes : 0;
    return (rs_activity){.now_ns = rs_now_ns(),
                         .pauses = rs_heap_pause_count(),
                         .used_bytes = snapshot->heap.used_bytes,
                         .cpu_ns = with_cpu ? rs_process_cpu_ns() : 0,
                         .kept_bytes = kept > 0 ? (uint64_t)kept : 0,
                         .max_bytes = snapshot->jvm.max_heap_bytes};
}
