/* Which CPUs and nodes the process and its threads may use. */
#pragma once

#include "os/topology.h"

/* The process's CPUs are those of its first thread, which in a JVM only waits. Its nodes are the cpuset's. */
bool rs_allowed_read(rs_allowed *allowed);

/* tid is a thread of this process, or 0 for the calling one. */
bool rs_affinity_get(int32_t tid, rs_ids *cpus);

/* Refuses a tid that is no longer one of this process's. */
bool rs_affinity_set(int32_t tid, const rs_ids *cpus);

/* Whether a seccomp filter covers the calling thread. It may answer a system call by killing the process. */
bool rs_system_calls_filtered(void);
