/* nothing-to-gain and not-enough-data: why there is no advice on placement. */
#include "advice/evidence.h"
#include "advice/finders.h"
#include "advice/live_step.h"

#include <inttypes.h>
#include <string.h>

/* Of the samples, the part that must lie in well-sampled regions before "nothing to gain" is said. */
#define FIRM_SHARE 0.5
/* So few remote accesses leave nothing to gain, however thin the samples of each region. */
#define FEW_REMOTE 0.05

static bool about_placement(const rs_finding *finding) {
    static const char *const kinds[] = {"place-regions", "place-threads", "use-numa", "interleave",
                                        "bind-to-node"};
    for (size_t i = 0; i < RS_COUNT(kinds); i++) {
        if (strcmp(finding->kind, kinds[i]) == 0)
            return true;
    }
    return false;
}

static void say(rs_finding *finding, const char *summary, const char *action) {
    (void)snprintf(finding->summary, sizeof finding->summary, "%s", summary);
    (void)snprintf(finding->action, sizeof finding->action, "%s", action);
}

static void explain_one_node(const rs_snapshot *snapshot, rs_finding *finding) {
    const rs_topology *topology = snapshot->placement.topology;
    const rs_jvm *jvm = &snapshot->jvm;
    (void)snprintf(
        finding->summary, sizeof finding->summary,
        "%s, so no placement of memory or threads would cut remote accesses.%s",
        topology->node_count == 1 ? "There is one NUMA node"
                                  : "The JVM's CPUs are all nearest to the memory of one NUMA node",
        jvm->use_numa              ? ""
        : jvm->use_numa_requested  ? " -XX:+UseNUMA was given, but the JVM has turned it off."
        : jvm->use_numa_by_default ? " That is why the collector, which would use UseNUMA, has turned it off."
                                   : "");
    finding->confidence = RS_CONFIDENCE_HIGH;
}

static void explain_no_gain(const rs_snapshot *snapshot, rs_finding *finding, rs_json *json) {
    const rs_placement *placement = &snapshot->placement;
    double remote = placement->scores[RS_POLICY_LOCAL].remote_share;
    bool measured = placement->pages_known && placement->scored_samples;
    finding->confidence = rs_confidence_of(placement, placement->demand.total);
    if (measured)
        rs_json_real(json, "remote_share", remote);
    else
        rs_json_null(json, "remote_share");

    if (snapshot->jvm.use_numa)
        say(finding,
            "-XX:+UseNUMA is in effect, so the collector places memory, and no grouping of threads "
            "would cut remote accesses by much.",
            "None.");
    else if (measured)
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "Outside the young generation, %d%% of the sampled accesses are remote, and %s would "
                       "not cut that by enough to pay for the moves.",
                       rs_percent(remote), placement->automatic ? "the policies" : "the chosen policy");
    else
        say(finding,
            "The samples show no placement that would cut remote accesses by enough to pay for the "
            "moves. Where the pages are is not known.",
            "None.");
}

static void explain_no_data(const rs_snapshot *snapshot, rs_finding *finding, rs_json *json) {
    const rs_placement *placement = &snapshot->placement;
    finding->kind = "not-enough-data";
    rs_json_uint(json, "placeable_samples", placement->demand.total);
    rs_json_uint(json, "samples_needed_per_region", RS_FIRM_SAMPLES);
    const char *reason = snapshot->features.reason[RS_FEATURE_SAMPLING];
    if (!snapshot->access.requested_hz || *reason) {
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "Placement cannot be judged without samples: %s.",
                       *reason ? reason : "sampling is off");
        rs_append_live_step(finding, "Run it with the agent option sample=250hz.",
                            "regionscope attach %d sample=250hz", snapshot->jvm.pid);
        return;
    }
    (void)snprintf(finding->summary, sizeof finding->summary,
                   "The window's %" PRIu64 " samples outside the young generation are too few to judge "
                   "placement by: a region needs %d.",
                   placement->demand.total, RS_FIRM_SAMPLES);
    uint64_t seconds = placement->window_ns / 1000000000;
    rs_append_live_step(finding, "Run it under load, or with a longer window=.",
                        "Let the application run under load, or keep samples for longer: "
                        "regionscope attach %d window=%" PRIu64 "s",
                        snapshot->jvm.pid, seconds < 60 ? 60 : 2 * seconds);
}

/* Once nothing-to-gain has been said, half the evidence keeps it. */
static bool enough_data(const rs_placement *placement, bool had_enough) {
    double slack = had_enough ? 0.5 : 1;
    if (!placement->scored_samples)
        return false;
    return placement->scored_firm_share >= FIRM_SHARE * slack ||
           (placement->pages_known && placement->scores[RS_POLICY_LOCAL].remote_share * slack <= FEW_REMOTE);
}

void rs_add_placement_note(const rs_snapshot *snapshot, const char *previous, rs_findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        if (about_placement(&findings->list[i]))
            return;
    }
    rs_finding *finding = rs_findings_add(findings, "nothing-to-gain", 0);
    if (!finding)
        return;
    const rs_placement *placement = &snapshot->placement;
    rs_json json = rs_evidence_open(snapshot, finding);
    finding->severity = RS_SEVERITY_INFO;
    say(finding, "", "None.");
    if (!placement->topology) {
        finding->kind = "not-enough-data";
        say(finding, placement->problem, "Give a readable sysfs tree with the agent option topology=DIR.");
    } else if (placement->topology->home_count == 1) {
        explain_one_node(snapshot, finding);
    } else if (enough_data(placement, previous && strcmp(previous, finding->kind) == 0)) {
        explain_no_gain(snapshot, finding, &json);
    } else {
        explain_no_data(snapshot, finding, &json);
    }
    rs_json_end_object(&json);
}
