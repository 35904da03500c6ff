/* metaspace: live classes are filling it. */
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
/* From this share of its own limit on, even a start-up is about to fail. */
#define NEARLY_FULL 0.8

static bool explains(const rs_name_group *group) {
    return group->gained && group->gained >= EXPLAINS * group->all_gained;
}

static void write_cause(const rs_memory *memory, bool by_loaders, const rs_holder *holder,
                        rs_finding *finding) {
    if (by_loaders)
        RS_APPEND(finding->summary, " There are %u loaders of class %s, and their number rises.",
                  memory->loaders.count, memory->loaders.pattern);
    if (holder)
        RS_APPEND(finding->summary, " %s keeps %llu loaders.", holder->name,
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
                  memory->parts[RS_PART_METASPACE].limit_bytes > 0 ? " If they are all needed, raise -XX:MaxMetaspaceSize." : "");
}

void rs_find_metaspace(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *metaspace = &memory->resources[RS_RESOURCE_METASPACE];
    if (metaspace->trend.state < RS_TREND_RISING || metaspace->fate == RS_FATE_NOT_KEPT)
        return;
    bool by_kind = explains(&memory->classes);
    bool by_loaders = explains(&memory->loaders) && memory->loaders.gained >= FEWEST_LOADERS;
    bool nearly_full = metaspace->gauge.limit > 0 &&
                       (double)metaspace->gauge.used >= NEARLY_FULL * (double)metaspace->gauge.limit;
    bool certain = metaspace->trend.state == RS_TREND_LEAKING && metaspace->fate == RS_FATE_KEPT &&
                   (by_kind || nearly_full || metaspace->trend.span >= START_UP_SECONDS);
    rs_finding *finding = rs_resource_finding(memory, RS_RESOURCE_METASPACE, "metaspace", certain, findings);
    if (!finding)
        return;
    double loaders = metaspace->added * memory->loaders.gained / (memory->classes.all_gained + 1.0);
    rs_culprit culprit =
        by_loaders ? rs_blame_resource(snapshot, RS_RESOURCE_METASPACE, loaders) : (rs_culprit){0};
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
