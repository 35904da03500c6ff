#include "os/limits.h"

#include "os/clock.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define CGROUPS "/sys/fs/cgroup"
#define NONE UINT64_MAX

/* The number in the given column of the first line that starts with key; NONE for "max", -1 or no file. */
static uint64_t read_number(const char *folder, const char *name, const char *key, int column) {
    char line[PATH_MAX + 64];
    (void)snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return NONE;
    uint64_t value = NONE;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        const char *text = column ? strchr(line, ' ') : line + strlen(key);
        char *end = NULL;
        uint64_t number = text ? strtoull(text, &end, 10) : 0;
        value = end == text ? NONE : number;
        break;
    }
    (void)fclose(file);
    return value;
}

/* The folder of our group: under the controller's own mount (version 1), or else in the unified tree. */
static size_t find_group(const char *controller, char *folder, size_t size) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    char line[PATH_MAX / 2];
    size_t root = strlen(CGROUPS);
    (void)snprintf(folder, size, CGROUPS);
    for (bool own = false; file && !own && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *names = strchr(line, ':');
        char *path = names ? strchr(++names, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        bool unified = !*names;
        for (char *name = NULL; !own && (name = strsep(&names, ","));)
            own = strcmp(name, controller) == 0;
        if (own || unified)
            (void)snprintf(folder, size, CGROUPS "%s%s%s", own ? "/" : "", own ? controller : "", path);
        root += own ? 1 + strlen(controller) : 0;
    }
    if (file)
        (void)fclose(file);
    return root;
}

/* Visits our group and those above it. In a container the inner folders do not exist, and the root is ours.
 * below is the part of the folder that follows the controller's mount. */
static void visit_groups(const char *controller, void (*visit)(const char *folder, const char *below, void *),
                         void *argument) {
    char folder[PATH_MAX];
    size_t root = find_group(controller, folder, sizeof folder);
    for (char *last = NULL;; *last = '\0') {
        visit(folder, folder + root, argument);
        if (!(last = strrchr(folder + root, '/')))
            return;
    }
}

/* From version 2's file, or else from version 1's. */
static uint64_t read_either(const char *folder, const char *name, int column, const char *old_name) {
    uint64_t number = read_number(folder, name, "", column);
    return number != NONE ? number : read_number(folder, old_name, "", 0);
}

static double cpus_of(const rs_cpu_quota *quota) {
    return (double)quota->quota_ns / (double)quota->period_ns;
}

static void tighten_quota(const char *folder, const char *below, void *argument) {
    rs_cpu_quota *tightest = argument;
    uint64_t quota_us = read_either(folder, "cpu.max", 0, "cpu.cfs_quota_us");
    uint64_t period_us = read_either(folder, "cpu.max", 1, "cpu.cfs_period_us");
    if (quota_us == NONE || period_us == NONE || !period_us ||
        (double)quota_us / (double)period_us >= cpus_of(tightest))
        return;
    tightest->quota_ns = quota_us * 1000;
    tightest->period_ns = period_us * 1000;
    (void)snprintf(tightest->folder, sizeof tightest->folder, "%s", folder);
    (void)snprintf(tightest->usage_folder, sizeof tightest->usage_folder, CGROUPS "/cpuacct%s", below);
}

static int allowed_cpus(void) {
    cpu_set_t allowed[8];
    return sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
}

bool rs_cpu_quota_find(rs_cpu_quota *quota) {
    quota->quota_ns = (uint64_t)allowed_cpus() * RS_SECOND;
    quota->period_ns = RS_SECOND;
    quota->folder[0] = '\0';
    visit_groups("cpu", tighten_quota, quota);
    return quota->folder[0] != '\0';
}

double rs_cpu_limit(void) {
    rs_cpu_quota quota;
    rs_cpu_quota_find(&quota);
    return cpus_of(&quota);
}

uint32_t rs_idle_cpus(void) {
    uint64_t running = read_number("/proc", "stat", "procs_running ", 0);
    uint64_t online = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    return running > online ? 0 : (uint32_t)(online - running + 1);
}

rs_cpu_usage rs_cpu_quota_usage(const rs_cpu_quota *quota) {
    uint64_t used_us = read_number(quota->folder, "cpu.stat", "usage_usec ", 0);
    uint64_t used_ns =
        used_us != NONE ? used_us * 1000 : read_number(quota->usage_folder, "cpuacct.usage", "", 0);
    uint64_t throttled = read_number(quota->folder, "cpu.stat", "nr_throttled ", 0);
    return (rs_cpu_usage){used_ns != NONE ? used_ns : rs_process_cpu_ns(), throttled != NONE ? throttled : 0};
}

static uint64_t spare_of(const rs_memory_limit *group) {
    return group->limit_bytes > group->used_bytes ? group->limit_bytes - group->used_bytes : 0;
}

static void tighten_memory(const char *folder, const char *below, void *argument) {
    (void)below;
    /* Version 1 has no word for "no limit", only a huge number. */
    const uint64_t unlimited = UINT64_C(1) << 62;
    rs_memory_limit here = {.limit_bytes = read_either(folder, "memory.max", 0, "memory.limit_in_bytes")};
    if (here.limit_bytes >= unlimited ||
        (here.used_bytes = read_either(folder, "memory.current", 0, "memory.usage_in_bytes")) == NONE)
        return;
    /* The kernel drops the page cache before it kills. */
    static const char *const caches[] = {"total_inactive_file ", "total_active_file "};
    for (size_t i = 0; i < sizeof caches / sizeof *caches; i++) {
        /* Version 1 counts the groups below in the usage, and their caches only in the totals. */
        uint64_t cache = read_number(folder, "memory.stat", caches[i], 0);
        cache = cache != NONE ? cache : read_number(folder, "memory.stat", caches[i] + strlen("total_"), 0);
        here.used_bytes -= cache < here.used_bytes ? cache : 0;
    }
    if (spare_of(&here) < spare_of(argument))
        *(rs_memory_limit *)argument = here;
}

bool rs_memory_limit_find(rs_memory_limit *limit) {
    *limit = (rs_memory_limit){.limit_bytes = RS_NO_LIMIT};
    visit_groups("memory", tighten_memory, limit);
    return limit->limit_bytes != RS_NO_LIMIT;
}

uint64_t rs_spare_memory(void) {
    rs_memory_limit group;
    rs_memory_limit_find(&group);
    uint64_t kib = read_number("/proc", "meminfo", "MemAvailable:", 0);
    return kib != NONE && kib * 1024 < spare_of(&group) ? kib * 1024 : spare_of(&group);
}

static void tighten_tasks(const char *folder, const char *below, void *argument) {
    (void)below;
    uint64_t *spare = argument;
    uint64_t most = read_number(folder, "pids.max", "", 0);
    uint64_t used = most == NONE ? NONE : read_number(folder, "pids.current", "", 0);
    if (used != NONE && (used > most || most - used < *spare))
        *spare = used > most ? 0 : most - used;
}

uint64_t rs_thread_limit(uint64_t threads, const char **name) {
    uint64_t spare = NONE;
    visit_groups("pids", tighten_tasks, &spare);
    struct rlimit of_user;
    uint64_t mappings = read_number("/proc/sys/vm", "max_map_count", "", 0);
    const struct {
        const char *name;
        uint64_t threads;
    } limits[] = {{"the container's pids.max", spare == NONE ? NONE : threads + spare},
                  {"ulimit -u", getuid() && getrlimit(RLIMIT_NPROC, &of_user) == 0 ? of_user.rlim_cur : NONE},
                  {"vm.max_map_count", mappings == NONE ? NONE : mappings / 2}, /* a stack, and its guard */
                  {"kernel.pid_max", read_number("/proc/sys/kernel", "pid_max", "", 0)},
                  {"kernel.threads-max", read_number("/proc/sys/kernel", "threads-max", "", 0)}};
    size_t tightest = 0;
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++)
        tightest = limits[i].threads < limits[tightest].threads ? i : tightest;
    *name = limits[tightest].name;
    return limits[tightest].threads;
}
