/* place-threads: the grouping, as a finding. */
#include "advice/evidence.h"
#include "advice/finders.h"
#include "advice/grouping.h"
#include "advice/live_step.h"
#include "text/java_names.h"
#include "text/long_names.h"

#define LISTED_GROUPS 8
#define LISTED_TIDS 16
#define NAMED_GROUPS 3
#define SHORT_NAME 48
#define CPU_LIST_SIZE 256

static const rs_thread *member_of(const rs_snapshot *snapshot, const rs_group *group, uint32_t index) {
    return &snapshot->threads.list[snapshot->placement.grouping.members[group->first + index]];
}

static const char *name_of(const rs_snapshot *snapshot, const rs_group *group, char *text, size_t size) {
    const char *first = member_of(snapshot, group, 0)->name;
    char words[RS_NAME_SIZE];
    if (group->whole_pool)
        return rs_name_copy(text, size, rs_pool_name(first, words, sizeof words));
    (void)snprintf(words, sizeof words, " and %u more", group->count - 1);
    return RS_NAME_JOIN(text, size, first, group->count > 1 ? words : "");
}

static void summarise(const rs_snapshot *snapshot, rs_finding *finding) {
    const rs_topology *topology = snapshot->placement.topology;
    const rs_grouping *grouping = &snapshot->placement.grouping;
    char *text = finding->summary;
    size_t size = sizeof finding->summary;
    bool caches = topology->domains_are_caches;
    size_t length = (size_t)snprintf(
        text, size, "Keeping threads with the data that they use would take %s from %d%% to %d%%%s:",
        caches ? "accesses across last-level caches" : "remote accesses", rs_percent(grouping->before),
        rs_percent(grouping->after),
        grouping->memory_follows && !caches ? ", with each region on its best node" : "");
    uint32_t placed = 0;
    for (const rs_group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        if (group->domain == RS_NO_PLACE || placed++ >= NAMED_GROUPS)
            continue;
        char name[SHORT_NAME];
        length += (size_t)snprintf(text + length, size - length, "%s %s on %s %d", placed > 1 ? "," : "",
                                   name_of(snapshot, group, name, sizeof name), caches ? "cache" : "node",
                                   caches ? group->domain
                                          : topology->nodes[topology->domains[group->domain].node].id);
    }
    if (placed > NAMED_GROUPS)
        (void)snprintf(text + length, size - length, ", and %u more groups.", placed - NAMED_GROUPS);
    else
        (void)snprintf(text + length, size - length, ".");
}

/* One taskset call for each thread. False if they do not all fit. */
static bool write_tasksets(const rs_snapshot *snapshot, char *text, size_t size) {
    const rs_placement *placement = &snapshot->placement;
    const rs_grouping *grouping = &placement->grouping;
    size_t length = 0;
    for (const rs_group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        for (uint32_t i = 0; group->domain != RS_NO_PLACE && i < group->count; i++) {
            char cpus[CPU_LIST_SIZE];
            rs_ids_format(&placement->topology->domains[group->domain].cpus, cpus, sizeof cpus);
            length += (size_t)snprintf(text + length, size - length, "%staskset -pc %s %d",
                                       length ? "; " : "", cpus, member_of(snapshot, group, i)->tid);
            if (length >= size)
                return false;
        }
    }
    return true;
}

static void write_action(const rs_snapshot *snapshot, rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    bool with_memory = placement->grouping.memory_follows && !placement->topology->domains_are_caches &&
                       !snapshot->jvm.use_numa;
    const char *apply = with_memory ? "all" : "threads";
    const char *later = with_memory ? "Run it with the agent option apply=all."
                                    : "Run it with the agent option apply=threads.";
    char tasksets[sizeof finding->action / 2] = "";
    if (placement->topology->foreign)
        (void)snprintf(finding->action, sizeof finding->action,
                       "On that machine, without topology=: the agent option apply=%s", apply);
    else if (placement->moving_threads)
        (void)snprintf(finding->action, sizeof finding->action,
                       "None: apply= is on for threads, and acts when the window is full.");
    else if (write_tasksets(snapshot, tasksets, sizeof tasksets))
        rs_append_live_step(finding, later, "regionscope attach %d apply=%s   # or, by hand: %s",
                            snapshot->jvm.pid, apply, tasksets);
    else
        rs_append_live_step(finding, later, "regionscope attach %d apply=%s", snapshot->jvm.pid, apply);
}

static void write_group(rs_json *json, const rs_snapshot *snapshot, const rs_group *group) {
    const rs_topology *topology = snapshot->placement.topology;
    const rs_domain *domain = &topology->domains[group->domain];
    char text[CPU_LIST_SIZE];
    rs_json_object(json, NULL);
    rs_json_string(json, "name", name_of(snapshot, group, text, SHORT_NAME));
    rs_json_uint(json, "threads", group->count);
    rs_json_uint(json, "samples", group->samples);
    rs_json_known(json, "node", topology->nodes[domain->node].id);
    rs_json_string(json, "cpus", rs_ids_format(&domain->cpus, text, sizeof text));
    rs_json_array(json, "tids");
    for (uint32_t i = 0; i < group->count && i < LISTED_TIDS; i++)
        rs_json_known(json, NULL, member_of(snapshot, group, i)->tid);
    rs_json_end_array(json);
    rs_json_end_object(json);
}

static void write_evidence(const rs_snapshot *snapshot, rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    const rs_grouping *grouping = &placement->grouping;
    rs_json json = rs_evidence_open(snapshot, finding);
    rs_json_string(&json, "domain", placement->topology->domains_are_caches ? "cache" : "node");
    rs_json_real(&json, "remote_share", grouping->before);
    rs_json_real(&json, "predicted_remote_share", grouping->after);
    rs_json_bool(&json, "assumes_regions_placed", grouping->memory_follows);
    rs_json_array(&json, "groups");
    /* A quarter of the room holds any one group, however its name is escaped. */
    for (uint32_t i = 0, listed = 0; i < grouping->count && listed < LISTED_GROUPS; i++) {
        if (grouping->groups[i].domain != RS_NO_PLACE && json.length < json.capacity / 4 * 3) {
            write_group(&json, snapshot, &grouping->groups[i]);
            listed++;
        }
    }
    rs_json_end_array(&json);
    rs_json_end_object(&json);
}

void rs_find_thread_placement(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_placement *placement = &snapshot->placement;
    const rs_grouping *grouping = &placement->grouping;
    rs_finding *finding = rs_grouping_pays(grouping) ? rs_findings_add(findings, "place-threads", 0) : NULL;
    if (!finding)
        return;
    finding->effect = (grouping->before - grouping->after) * rs_time_share(snapshot, grouping->samples);
    /* The grouping is judged on the samples that it was made from, so it is never certain. */
    finding->confidence =
        rs_confidence_of(placement, grouping->samples) ? RS_CONFIDENCE_MEDIUM : RS_CONFIDENCE_LOW;
    summarise(snapshot, finding);
    write_action(snapshot, finding);
    write_evidence(snapshot, finding);
}
