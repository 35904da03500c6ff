/* direct-memory: live direct buffers are near their limit, or on their way to it. */
#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/live_step.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <string.h>

/* A pool links its chunks both ways, so no field around them retains them. Then the chunks' own field will
 * do. */
static rs_culprit blame(const rs_snapshot *snapshot, const rs_amounts amounts, double whole) {
    const rs_holders *holders = &snapshot->scan.holders;
    rs_culprit culprit = rs_blame_amounts(snapshot, amounts, whole);
    for (uint32_t i = 0; !culprit.name_count && i < holders->count; i++) {
        if (whole > 0 && 2 * amounts[i] >= whole && !rs_belongs_to_jdk(holders->list[i].name)) {
            culprit = (rs_culprit){.name_count = 1, .bytes = holders->list[i].bytes, .amount = amounts[i]};
            RS_APPEND(culprit.names[0], "%s", holders->list[i].name);
        }
    }
    return culprit;
}

static rs_culprit largest_holder(const rs_snapshot *snapshot, double live_bytes) {
    rs_amounts amounts;
    rs_amounts_of(&snapshot->scan.holders, RS_RESOURCE_DIRECT, amounts);
    return blame(snapshot, amounts, live_bytes);
}

/* Under whatever package a library has moved its copy of Netty to. */
static bool is_netty_pool(const char *field) {
    return strstr(field, "netty.buffer.Pool") != NULL;
}

static void write_action(const rs_snapshot *snapshot, const rs_culprit *culprit, bool dead,
                         rs_finding *finding) {
    if (dead)
        RS_APPEND(finding->action, "Replace -XX:+DisableExplicitGC with -XX:+ExplicitGCInvokesConcurrent, so "
                                   "that the JVM can free dead "
                                   "buffers when it needs their room; or reuse the buffers.");
    else if (is_netty_pool(culprit->names[0]) || is_netty_pool(culprit->container))
        RS_APPEND(
            finding->action,
            "Netty's pool takes a ByteBuf back only at its release(): call that on every path, also for a "
            "message that is dropped. To see where the lost ones were last used, run with "
            "-Dio.netty.leakDetection.level=advanced and look for LEAK in the log.");
    else if (culprit->name_count)
        rs_append_cure(snapshot, culprit, finding);
    else
        rs_append_live_step(
            finding, "See which holders kept native bytes: run regionscope holders on this file.",
            "See which holders keep native bytes: regionscope holders %d --now.", snapshot->jvm.pid);
    if (!dead && !finding->doubt)
        RS_APPEND(finding->action, " If they are all needed, raise -XX:MaxDirectMemorySize.");
}

void rs_find_direct_memory(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *direct = &memory->resources[RS_RESOURCE_DIRECT];
    double live_bytes = (double)snapshot->scan.holders.native_bytes;
    bool full = rs_is_nearly_used_up(memory, RS_RESOURCE_DIRECT) &&
                live_bytes >= RS_NEARLY_USED_UP * (double)direct->gauge.limit;
    /* At the limit the JVM collects, and so frees the dead ones, unless it is forbidden to. */
    bool dead = !full && direct->fate == RS_FATE_NOT_KEPT;
    bool rises = direct->trend.state >= RS_TREND_RISING && (!dead || memory->explicit_gc_disabled);
    bool certain = full || (direct->trend.state == RS_TREND_LEAKING && direct->fate != RS_FATE_UNKNOWN);
    rs_finding *finding =
        full || rises ? rs_resource_finding(memory, RS_RESOURCE_DIRECT, "direct-memory", certain, findings)
                      : NULL;
    if (!finding)
        return;
    rs_culprit culprit = dead ? (rs_culprit){0} : blame(snapshot, direct->gains, direct->added);
    if (full && !culprit.name_count)
        culprit = largest_holder(snapshot, live_bytes);

    RS_APPEND(finding->summary, dead ? "The memory of dead direct buffers" : "Direct memory");
    bool in_netty = is_netty_pool(culprit.names[0]);
    if (in_netty)
        RS_APPEND(finding->summary, " in Netty's pool");
    for (uint32_t i = 0; !in_netty && i < culprit.name_count; i++)
        RS_APPEND(finding->summary, " %s %s", i ? "and" : "in", culprit.names[i]);
    rs_append_outlook(memory, RS_RESOURCE_DIRECT, finding);
    const rs_holder *holder = culprit.name_count == 1 ? rs_holder_named(snapshot, culprit.names[0]) : NULL;
    if (holder && !finding->doubt)
        RS_APPEND(finding->summary, " When last measured, %s kept %s.", holder->name,
                  rs_bytes_words((double)holder->native_bytes).text);
    write_action(snapshot, &culprit, dead, finding);

    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_DIRECT, finding);
    rs_cite_culprit(snapshot, &culprit, finding, &json);
    rs_json_known(&json, "native_bytes", holder ? (int64_t)holder->native_bytes : RS_UNKNOWN);
    rs_json_end_object(&json);
}
