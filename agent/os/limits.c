#include "os/limits.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/* The tightest limit on the way up. In a container the inner folders do not exist, and the root is ours. */
static double tightest(const char *controller, double (*limit_of)(const char *folder), double limit) {
    char folder[PATH_MAX];
    size_t root = find_group(controller, folder, sizeof folder);
    for (;;) {
        double here = limit_of(folder);
        limit = here >= 0 && here < limit ? here : limit;
        char *last = strrchr(folder + root, '/');
        if (!last)
            return limit;
        *last = '\0';
    }
}

static uint64_t either(uint64_t first, uint64_t second) {
    return first != NONE ? first : second;
}

static double cpus_of(const char *folder) {
    uint64_t quota =
        either(read_number(folder, "cpu.max", "", 0), read_number(folder, "cpu.cfs_quota_us", "", 0));
    uint64_t period =
        either(read_number(folder, "cpu.max", "", 1), read_number(folder, "cpu.cfs_period_us", "", 0));
    return quota == NONE || period == NONE || !period ? -1 : (double)quota / (double)period;
}

static double spare_bytes_of(const char *folder) {
    uint64_t limit =
        either(read_number(folder, "memory.max", "", 0), read_number(folder, "memory.limit_in_bytes", "", 0));
    uint64_t used = either(read_number(folder, "memory.current", "", 0),
                           read_number(folder, "memory.usage_in_bytes", "", 0));
    if (limit == NONE || used == NONE)
        return -1;
    /* The kernel drops the page cache before it kills. */
    static const char *const caches[] = {"total_inactive_file ", "total_active_file "};
    for (size_t i = 0; i < sizeof caches / sizeof *caches; i++) {
        /* Version 1 counts the groups below in the usage, and their caches only in the totals. */
        uint64_t cache = either(read_number(folder, "memory.stat", caches[i], 0),
                                read_number(folder, "memory.stat", caches[i] + strlen("total_"), 0));
        used -= cache < used ? cache : 0;
    }
    return limit > used ? (double)(limit - used) : 0;
}

double rs_cpu_limit(void) {
    cpu_set_t allowed[8];
    int count = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
    return tightest("cpu", cpus_of, count);
}

uint64_t rs_spare_memory(void) {
    const double unlimited = 0x1p62;
    uint64_t kib = read_number("/proc", "meminfo", "MemAvailable:", 0);
    double spare = tightest("memory", spare_bytes_of, kib == NONE ? unlimited : (double)kib * 1024);
    return spare < unlimited ? (uint64_t)spare : NONE;
}
