/* What the machine, and the container that we run in, have to spare. Each call reads some files. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define RS_NO_LIMIT UINT64_MAX

/* The CPUs that the affinity mask and the CPU quota allow; a quota can make it a fraction. */
double rs_cpu_limit(void);

/* How many of the machine's CPUs have nothing to run at this moment, the caller's included. */
uint32_t rs_idle_cpus(void);

/* The tightest CPU quota on the way up, and where its group's use is counted. */
typedef struct rs_cpu_quota {
    uint64_t quota_ns, period_ns;
    char folder[PATH_MAX], usage_folder[PATH_MAX];
} rs_cpu_quota;

/* False if there is none that the CPUs could use up. */
bool rs_cpu_quota_find(rs_cpu_quota *quota);

typedef struct rs_cpu_usage {
    uint64_t cpu_ns;    /* of the group, or of this process where the group does not tell */
    uint64_t throttled; /* periods in which the group used its quota up */
} rs_cpu_usage;

rs_cpu_usage rs_cpu_quota_usage(const rs_cpu_quota *quota);

typedef struct rs_memory_limit {
    uint64_t limit_bytes;
    uint64_t used_bytes; /* by all the group's processes, less the page cache that the kernel can drop */
} rs_memory_limit;

/* Of the control groups on the way up, the one with the least to spare. False if none has a limit. */
bool rs_memory_limit_find(rs_memory_limit *limit);

/* The memory that can be taken without reaching a limit; RS_NO_LIMIT if nothing tells. */
uint64_t rs_spare_memory(void);

/* The most threads that this process, which now has so many, could have, and a literal that names the
 * tightest limit. The user's other processes count towards ulimit -u too, and are not known. */
uint64_t rs_thread_limit(uint64_t threads, const char **name);
