/* The doubt that no waiting resolves: a seccomp filter keeps the agent from reading the JVM's memory. */
#include "advice/finders.h"
#include "advice/wording.h"

void rs_find_refused_reads(const rs_snapshot *snapshot, rs_findings *findings) {
    const char *obstacle = snapshot->jvm.reads_obstacle;
    rs_finding *finding = obstacle ? rs_findings_add(findings, "missing-figures", 0) : NULL;
    if (!finding)
        return;
    finding->doubt = RS_DOUBT_UNKNOWN;
    finding->effect = 1;
    RS_APPEND(
        finding->summary,
        "Cannot tell: %s. Live data, its holders and the parts of resident memory are unknown without it.",
        obstacle);
    RS_APPEND(
        finding->action,
        "Allow process_vm_readv in the JVM's seccomp profile, and restart it. Docker's default profile "
        "allows it from release 23.0 and containerd's from 1.7; the earlier ones do with CAP_SYS_PTRACE.");
}
