/* use-numa and bind-to-node: how to start the JVM on a machine with several nodes. */
#include "advice/evidence.h"
#include "advice/finders.h"
#include "advice/planner.h"

#include <inttypes.h>

/* Of the heap samples, the part that must be young for UseNUMA to matter. */
#define YOUNG_SHARE 0.2
#define LEAST_REMOTE 0.1
/* The parts of a node's CPUs and memory that the JVM may need and still be bound to it. */
#define CPU_ROOM 0.75
#define MEMORY_ROOM 0.6

/* With several usable nodes, these are the JVM's reasons. */
static void explain_turned_off(const rs_placement *placement, rs_finding *finding) {
    char nodes[256];
    rs_ids ids = rs_home_ids(placement->topology);
    if (placement->has_libnuma)
        RS_APPEND(finding->action,
                  "The JVM has libnuma, but keeps the flag only if its CPU and memory masks cover the same "
                  "nodes: numactl --cpunodebind=%s --membind=%s java ...",
                  rs_ids_format(&ids, nodes, sizeof nodes), nodes);
    else
        RS_APPEND(finding->action,
                  "The JVM could not load libnuma.so.1. Install it; in a container, also allow "
                  "its system calls, as --cap-add SYS_NICE does.");
}

void rs_find_use_numa(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_placement *placement = &snapshot->placement;
    const rs_access *access = &snapshot->access;
    if (!placement->topology || placement->topology->home_count == 1 || snapshot->jvm.use_numa ||
        !snapshot->jvm.numa_allocates || access->young_samples < RS_TRIAL_SAMPLES ||
        (double)access->young_samples < YOUNG_SHARE * (double)access->heap_samples)
        return;
    /* On the machine that topology= describes, a flag that was wanted would be in effect. */
    bool turned_off = snapshot->jvm.use_numa_requested || snapshot->jvm.use_numa_by_default;
    rs_finding *finding =
        turned_off && placement->topology->foreign ? NULL : rs_findings_add(findings, "use-numa", 0);
    if (!finding)
        return;
    double young = (double)access->young_samples / (double)access->heap_samples;
    double remote = 1 - 1.0 / placement->topology->home_count;
    finding->effect = remote * rs_time_share(snapshot, access->young_samples);
    finding->confidence =
        rs_confidence_of(placement, access->young_samples) ? RS_CONFIDENCE_MEDIUM : RS_CONFIDENCE_LOW;
    (void)snprintf(finding->summary, sizeof finding->summary,
                   "%d%% of the sampled accesses are in the young generation, and UseNUMA is off%s. A thread "
                   "then allocates on any of %u nodes, so about %d%% of those are remote; with the flag it "
                   "allocates on its own.",
                   rs_percent(young),
                   snapshot->jvm.use_numa_requested ? " (the flag was given, but the JVM has turned it off)"
                   : turned_off ? " (the collector asks for it, but the JVM has turned it off)"
                                : "",
                   placement->topology->home_count, rs_percent(remote));
    if (turned_off)
        explain_turned_off(placement, finding);
    else
        (void)snprintf(finding->action, sizeof finding->action, "-XX:+UseNUMA");
    rs_json json = rs_evidence_open(snapshot, finding);
    rs_json_uint(&json, "young_samples", access->young_samples);
    rs_json_real(&json, "young_share", young);
    rs_json_real(&json, "expected_young_remote_share", remote);
    rs_json_end_object(&json);
}

/* The first of the nodes with most CPUs that hold the whole JVM, or NULL. The JVM has to be started again
 * anyway, so it does not matter where it runs now, and the answer stays the same from pass to pass. */
static const rs_node *node_with_room(const rs_snapshot *snapshot) {
    const rs_placement *placement = &snapshot->placement;
    const rs_node *best = NULL;
    for (uint32_t i = 0; i < placement->topology->home_count; i++) {
        const rs_node *node = &placement->topology->nodes[placement->topology->homes[i]];
        if (node->cpu_count && placement->busy_cpus <= CPU_ROOM * node->cpu_count &&
            (double)snapshot->jvm.max_heap_bytes <= MEMORY_ROOM * (double)node->memory_bytes &&
            (!best || node->cpu_count > best->cpu_count))
            best = node;
    }
    return best;
}

void rs_find_bind_to_node(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_placement *placement = &snapshot->placement;
    double remote = placement->scores[RS_POLICY_LOCAL].remote_share;
    if (!placement->scored_samples || placement->topology->home_count == 1 || remote < LEAST_REMOTE ||
        !snapshot->jvm.max_heap_bytes)
        return;
    const rs_node *node = node_with_room(snapshot);
    rs_finding *finding = node ? rs_findings_add(findings, "bind-to-node", 0) : NULL;
    if (!finding)
        return;
    finding->effect = remote * rs_time_share(snapshot, snapshot->access.heap_samples);
    finding->confidence =
        placement->pages_known ? rs_confidence_of(placement, placement->scored_samples) : RS_CONFIDENCE_LOW;
    int tenths = (int)(placement->busy_cpus * 10 + 0.5);
    (void)snprintf(
        finding->summary, sizeof finding->summary,
        "The JVM fits node %d: it has lately used up to %d.%d of that node's %u CPUs, and its heap "
        "is at most %" PRIu64 " of %" PRIu64 " MiB. Bound there, remote accesses would fall from "
        "%s%d%% to none.",
        node->id, tenths / 10, tenths % 10, node->cpu_count, snapshot->jvm.max_heap_bytes >> 20,
        node->memory_bytes >> 20, placement->pages_known ? "" : "an assumed ", rs_percent(remote));
    (void)snprintf(finding->action, sizeof finding->action, "numactl --cpunodebind=%d --membind=%d java ...",
                   node->id, node->id);
    rs_json json = rs_evidence_open(snapshot, finding);
    rs_json_known(&json, "node", node->id);
    rs_json_uint(&json, "node_cpus", node->cpu_count);
    rs_json_uint(&json, "node_memory_bytes", node->memory_bytes);
    rs_json_real(&json, "busy_cpus", placement->busy_cpus);
    rs_json_uint(&json, "max_heap_bytes", snapshot->jvm.max_heap_bytes);
    rs_json_bool(&json, "pages_known", placement->pages_known);
    rs_json_real(&json, "remote_share", remote);
    rs_json_real(&json, "predicted_remote_share", 0);
    rs_json_end_object(&json);
}
