#include "publish/keep_schedule.h"

#include <string.h>

/* Of the room for long-lived data. A copy is made at each step on the way from there to a full heap. */
enum { NEARLY_FULL_PERCENT = 80, STEP_PERCENT = 2 };

/* The end of the last time in which allocations were sampled, once it is over. */
static uint64_t sampled_ms(const rs_allocations *allocations) {
    return allocations->active ? 0 : (uint64_t)allocations->timestamp_ms;
}

void rs_keep_note(rs_kept_state *kept, const rs_snapshot *snapshot, uint64_t news) {
    const rs_findings *findings = &snapshot->advice.findings;
    *kept =
        (rs_kept_state){.ns = snapshot->now_ns,
                        .news = news,
                        .markings = snapshot->scan.number,
                        .holders = snapshot->scan.holders.number,
                        .sampled_ms = sampled_ms(&snapshot->allocations),
                        .used_after_bytes = snapshot->collections.used_after_bytes,
                        .container_used_bytes = snapshot->memory.resources[RS_RESOURCE_CONTAINER].gauge.used,
                        .finding_count = findings->count};
    for (uint32_t i = 0; i < findings->count; i++) {
        kept->findings[i].kind = findings->list[i].kind;
        kept->findings[i].key = findings->list[i].key;
    }
}

static bool holds(const rs_kept_state *kept, const rs_finding *finding) {
    for (uint32_t i = 0; i < kept->finding_count; i++)
        if (kept->findings[i].key == finding->key && strcmp(kept->findings[i].kind, finding->kind) == 0)
            return true;
    return false;
}

static bool has_new_finding(const rs_kept_state *kept, const rs_findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (!holds(kept, &findings->list[i]))
            return true;
    return false;
}

static uint64_t nearly_full_bytes(const rs_jvm *jvm) {
    return jvm->tenured_bytes ? jvm->tenured_bytes / 100 * NEARLY_FULL_PERCENT : INT64_MAX;
}

bool rs_heap_nearly_full(const rs_snapshot *snapshot) {
    return snapshot->collections.used_after_bytes >= (int64_t)nearly_full_bytes(&snapshot->jvm);
}

uint64_t rs_keep_alarm_bytes(const rs_kept_state *kept, const rs_jvm *jvm) {
    int64_t next_step = kept->used_after_bytes + (int64_t)(jvm->tenured_bytes / 100 * STEP_PERCENT);
    return next_step > (int64_t)nearly_full_bytes(jvm) ? (uint64_t)next_step : nearly_full_bytes(jvm);
}

bool rs_container_nearly_full(const rs_snapshot *snapshot) {
    const rs_gauge *container = &snapshot->memory.resources[RS_RESOURCE_CONTAINER].gauge;
    return container->limit > 0 && container->used >= container->limit / 100 * NEARLY_FULL_PERCENT;
}

/* The kernel gives no warning, so the copies come ever closer: whenever a fifth of the room has been taken.
 */
static bool container_has_filled(const rs_kept_state *kept, const rs_memory *memory) {
    const rs_gauge *container = &memory->resources[RS_RESOURCE_CONTAINER].gauge;
    int64_t taken = container->used - kept->container_used_bytes;
    return container->limit > 0 && taken >= container->limit / 100 &&
           taken >= (container->limit - kept->container_used_bytes) / 5;
}

bool rs_keep_is_due(const rs_kept_state *kept, const rs_snapshot *snapshot, uint64_t news) {
    uint64_t sampled = sampled_ms(&snapshot->allocations);
    return !kept->ns ||
           snapshot->now_ns - kept->ns >= (news != kept->news ? RS_BUSY_KEEP_NS : RS_QUIET_KEEP_NS) ||
           snapshot->scan.number != kept->markings || snapshot->scan.holders.number != kept->holders ||
           (sampled && sampled != kept->sampled_ms) || has_new_finding(kept, &snapshot->advice.findings) ||
           container_has_filled(kept, &snapshot->memory) ||
           snapshot->collections.used_after_bytes >= (int64_t)rs_keep_alarm_bytes(kept, &snapshot->jvm);
}
