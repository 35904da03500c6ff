/* The finders: each is a pure function that adds what a snapshot supports to a list of findings. */
#pragma once

#include "snapshot/snapshot.h"

#include "text/hash.h"

/* Returns an empty warning at the end of the list, or NULL when the list is full. */
static inline rs_finding *rs_findings_add(rs_findings *findings, const char *kind, uint64_t key) {
    if (findings->count == RS_MAX_FINDINGS)
        return NULL;
    rs_finding *finding = &findings->list[findings->count++];
    *finding = (rs_finding){.kind = kind, .key = key, .severity = RS_SEVERITY_WARNING};
    return finding;
}

/* A key for the finding about a name, which may be NULL. */
static inline uint64_t rs_finding_key(const char *name) {
    return name ? rs_hash_text(name) : 0;
}

void rs_find_growth(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_refused_reads(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_missing_figures(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_heap_pressure(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_waste(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_class_loader_leak(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_finalizer_backlog(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_missing_memory_figures(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_container_limit(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_direct_memory(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_metaspace(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_thread_leak(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_native_growth(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_humongous_churn(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_humongous_waste(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_thread_placement(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_region_placement(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_use_numa(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_bind_to_node(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_sharing(const rs_snapshot *snapshot, rs_findings *findings);
void rs_find_pinning(const rs_snapshot *snapshot, rs_findings *findings);

/* Adds nothing-to-gain or not-enough-data, unless a finding is about placement. previous is the kind that it
 * added last time, or NULL. */
void rs_add_placement_note(const rs_snapshot *snapshot, const char *previous, rs_findings *findings);
