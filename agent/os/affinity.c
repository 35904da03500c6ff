#include "os/affinity.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reads the list after a key in the process's status. */
static bool status_list(const char *key, rs_ids *ids) {
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return false;
    char line[8192];
    bool found = false;
    while (!found && fgets(line, sizeof line, status))
        found = strncmp(line, key, strlen(key)) == 0 && rs_ids_parse(ids, line + strlen(key));
    (void)fclose(status);
    return found;
}

bool rs_allowed_read(rs_allowed *allowed) {
    if (!status_list("Mems_allowed_list:", &allowed->nodes))
        memset(&allowed->nodes, 0xff, sizeof allowed->nodes);
    return rs_affinity_get(getpid(), &allowed->cpus);
}

bool rs_affinity_get(int32_t tid, rs_ids *cpus) {
    return sched_getaffinity(tid, sizeof *cpus, (cpu_set_t *)cpus) == 0;
}

bool rs_affinity_set(int32_t tid, const rs_ids *cpus) {
    return (!tid || syscall(SYS_tgkill, getpid(), tid, 0) == 0) &&
           sched_setaffinity(tid, sizeof *cpus, (const cpu_set_t *)cpus) == 0;
}

bool rs_system_calls_filtered(void) {
    int mode = prctl(PR_GET_SECCOMP);
    return mode > 0 || (mode < 0 && errno != EINVAL); /* which comes from a kernel without seccomp */
}
