#include "os/sysfs.h"

#include "os/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CACHE_INDEX 7

typedef struct attribute {
    char path[PATH_MAX + 64];
    char text[8192];
} attribute;

bool rs_sysfs_fail(rs_sysfs *tree, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(tree->error, tree->error_size, format, arguments);
    va_end(arguments);
    return false;
}

/* Opens without blocking, since a user's tree may hold anything, a FIFO included. */
__attribute__((format(printf, 3, 4))) static bool load(const rs_sysfs *tree, attribute *file,
                                                       const char *format, ...) {
    size_t length = (size_t)snprintf(file->path, sizeof file->path, "%s/", tree->nodes);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(file->path + length, sizeof file->path - length, format, arguments);
    va_end(arguments);

    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    ssize_t got = read(descriptor, file->text, sizeof file->text - 1);
    int cause = errno;
    close(descriptor);
    errno = cause;
    file->text[got < 0 ? 0 : got] = '\0';
    return got >= 0;
}

static bool list_nodes(rs_sysfs *tree) {
    DIR *folder = opendir(tree->nodes);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        rs_ids id;
        if (strncmp(entry->d_name, "node", 4) == 0 && rs_ids_parse(&id, entry->d_name + 4) &&
            rs_ids_count(&id) == 1)
            rs_ids_add(&tree->node_ids, rs_ids_next(&id, 0));
    }
    closedir(folder);
    return rs_ids_count(&tree->node_ids) > 0;
}

bool rs_sysfs_open(rs_sysfs *tree, const char *root) {
    static const char *const below[] = {"/devices/system/node", "/sys/devices/system/node", "/system/node",
                                        "/node", ""};
    tree->node_ids = (rs_ids){0};
    DIR *folder = opendir(root);
    if (!folder)
        return rs_sysfs_fail(tree, "cannot open the folder %s: %s", root, rs_error_text(errno));
    closedir(folder);
    for (size_t i = 0; i < RS_COUNT(below); i++) {
        (void)snprintf(tree->nodes, sizeof tree->nodes, "%s%s", root, below[i]);
        if (list_nodes(tree))
            return true;
    }
    return rs_sysfs_fail(tree, "%s is not a sysfs tree: it has no devices/system/node/nodeN folder", root);
}

bool rs_sysfs_node_cpus(rs_sysfs *tree, int id, rs_ids *cpus) {
    attribute file;
    if (!load(tree, &file, "node%d/cpulist", id))
        return rs_sysfs_fail(tree, "cannot read %s: %s", file.path, rs_error_text(errno));
    return rs_ids_parse(cpus, file.text) ||
           rs_sysfs_fail(tree, "%s is not a list of CPUs below %d, such as 0-3,8", file.path, RS_MAX_IDS);
}

bool rs_sysfs_node_memory(rs_sysfs *tree, rs_node *node) {
    attribute file;
    node->has_memory = true;
    if (load(tree, &file, "node%d/meminfo", node->id)) {
        const char *total = strstr(file.text, "MemTotal:");
        if (!total)
            return rs_sysfs_fail(tree, "%s has no MemTotal line", file.path);
        node->memory_bytes = strtoull(total + strlen("MemTotal:"), NULL, 10) * 1024;
        node->has_memory = node->memory_bytes > 0;
    }
    if (load(tree, &file, "has_memory")) {
        rs_ids with_memory;
        if (!rs_ids_parse(&with_memory, file.text))
            return rs_sysfs_fail(tree, "%s is not a list of nodes, such as 0-1", file.path);
        node->has_memory &= rs_ids_has(&with_memory, (uint32_t)node->id);
    }
    return true;
}

bool rs_sysfs_distances(rs_sysfs *tree, int id, uint8_t *distances) {
    attribute file;
    if (!load(tree, &file, "node%d/distance", id))
        return true;
    uint32_t count = rs_ids_count(&tree->node_ids);
    char *next = file.text;
    for (uint32_t i = 0; i < count; i++) {
        unsigned long distance = strtoul(next, &next, 10);
        if (distance < RS_LOCAL_DISTANCE || distance > UINT8_MAX)
            return rs_sysfs_fail(tree, "%s must hold %u distances from 10 to 255, one for each node",
                                 file.path, count);
        distances[i] = (uint8_t)distance;
    }
    return true;
}

bool rs_sysfs_last_cache(rs_sysfs *tree, uint32_t cpu, rs_ids *sharers, uint64_t *bytes) {
    attribute file;
    /* The kernel numbers a CPU's caches by rising level. */
    for (int index = MAX_CACHE_INDEX; index >= 0; index--) {
        if (!load(tree, &file, "../cpu/cpu%u/cache/index%d/shared_cpu_list", cpu, index))
            continue;
        if (!rs_ids_parse(sharers, file.text) || !rs_ids_has(sharers, cpu))
            return false;
        *bytes = 0;
        if (load(tree, &file, "../cpu/cpu%u/cache/index%d/size", cpu, index)) {
            char *unit = NULL;
            *bytes = strtoull(file.text, &unit, 10);
            *bytes <<= *unit == 'M' ? 20 : 10;
        }
        return true;
    }
    return false;
}
