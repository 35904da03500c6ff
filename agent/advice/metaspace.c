/* metaspace: live classes are filling it. */
#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <string.h>

/* The share of all that was gained with which one kind of class or loader explains a rise. */
#define EXPLAINS 0.3
#define FEWEST_LOADERS 3
/* Without the sign of a leak, the classes may be those of a start-up, which takes a large server this long.
 */
#define START_UP_SECONDS 600.0
/* Before this release, the metaspace stays committed when its classes have been unloaded. */
#define FIRST_ELASTIC_RELEASE 16

static bool explains(const rs_name_group *group) {
    return group->gained && group->gained >= EXPLAINS * group->all_gained;
}

static void write_cause(const rs_memory *memory, bool by_loaders, const rs_holder *holder,
                        rs_finding *finding) {
    if (by_loaders)
        RS_APPEND(finding->summary, " There are %u loaders of class %s.", memory->loaders.count,
                  memory->loaders.pattern);
    if (holder)
        RS_APPEND(finding->summary, " When last measured, %s kept %llu.", holder->name,
                  (unsigned long long)holder->loaders);
}

static void write_action(const rs_snapshot *snapshot, bool by_kind, bool by_loaders, const rs_holder *holder,
                         rs_finding *finding) {
    const rs_memory *memory = &snapshot->memory;
    if (holder)
        RS_APPEND(
            finding->action,
            "Remove the objects from %s when they are done with: each keeps its class, and that class's "
            "loader. ",
            holder->name);
    if (by_kind)
        RS_APPEND(finding->action, "Generate each %s class once and reuse it%s.", memory->classes.pattern,
                  by_loaders ? ", in one loader" : ": a class stays for as long as its loader does");
    else if (by_loaders)
        RS_APPEND(finding->action, "Reuse one %s, or drop each with all of its objects and threads.",
                  memory->loaders.pattern);
    else
        RS_APPEND(finding->action, "See which classes are being loaded, with %s.%s",
                  snapshot->jvm.release > 8 ? "-Xlog:class+load" : "-XX:+TraceClassLoading",
                  memory->parts[RS_PART_METASPACE].limit_bytes > 0
                      ? " If they are all needed, raise -XX:MaxMetaspaceSize."
                      : "");
}

static bool is_full_of_live_classes(const rs_snapshot *snapshot) {
    const rs_repeated_loaders *found = &snapshot->scan.repeated_loaders;
    return snapshot->jvm.release >= FIRST_ELASTIC_RELEASE && found->all_classes &&
           found->live_classes >= RS_NEARLY_USED_UP * found->all_classes &&
           rs_is_nearly_used_up(&snapshot->memory, RS_RESOURCE_METASPACE);
}

/* The holder of most of the loaders that have come, or else of most that there are. */
static rs_culprit blame_loaders(const rs_snapshot *snapshot) {
    const rs_memory *memory = &snapshot->memory;
    double loaders_a_class = memory->loaders.gained / (memory->classes.all_gained + 1.0);
    rs_culprit culprit = rs_blame_resource(snapshot, RS_RESOURCE_METASPACE,
                                           memory->resources[RS_RESOURCE_METASPACE].added * loaders_a_class);
    return culprit.name_count ? culprit : rs_blame_loaders(snapshot, memory->loaders.count);
}

void rs_find_metaspace(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *metaspace = &memory->resources[RS_RESOURCE_METASPACE];
    bool full = is_full_of_live_classes(snapshot);
    if (!full && (metaspace->trend.state < RS_TREND_RISING || metaspace->fate == RS_FATE_NOT_KEPT))
        return;
    bool by_kind = explains(&memory->classes);
    bool by_loaders = explains(&memory->loaders) && memory->loaders.gained >= FEWEST_LOADERS;
    bool leaks = metaspace->trend.state == RS_TREND_LEAKING && metaspace->fate == RS_FATE_KEPT;
    bool certain = full || (leaks && (by_kind || rs_is_nearly_used_up(memory, RS_RESOURCE_METASPACE) ||
                                      metaspace->trend.span >= START_UP_SECONDS));
    rs_finding *finding = rs_resource_finding(memory, RS_RESOURCE_METASPACE, "metaspace", certain, findings);
    if (!finding)
        return;
    rs_culprit culprit = by_loaders ? blame_loaders(snapshot) : (rs_culprit){0};
    const rs_holder *holder = rs_holder_named(snapshot, culprit.names[0]);

    RS_APPEND(finding->summary, "The metaspace");
    if (by_kind)
        RS_APPEND(finding->summary, ", with %u classes named %s%s%s,", memory->classes.count,
                  memory->classes.pattern, holder ? " kept by " : "", holder ? holder->name : "");
    rs_append_outlook(memory, RS_RESOURCE_METASPACE, finding);
    if (certain)
        write_cause(memory, by_loaders, holder, finding);
    write_action(snapshot, by_kind, by_loaders, holder, finding);

    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_METASPACE, finding);
    rs_cite_culprit(snapshot, &culprit, finding, &json);
    rs_json_string(&json, "class_pattern", by_kind ? memory->classes.pattern : NULL);
    rs_json_known(&json, "classes", by_kind ? memory->classes.count : (int64_t)RS_UNKNOWN);
    rs_json_string(&json, "loader_class", by_loaders ? memory->loaders.pattern : NULL);
    rs_json_known(&json, "loaders", by_loaders ? memory->loaders.count : (int64_t)RS_UNKNOWN);
    rs_json_end_object(&json);
}
