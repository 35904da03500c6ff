#include "os/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* In /proc/self/stat, counted from the field after the command's name. */
enum { FIELDS_BEFORE_START = 19 };

static void read_text(const char *path, char *text, size_t size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

static int64_t start_ticks(void) {
    char stat[1024];
    read_text("/proc/self/stat", stat, sizeof stat);
    const char *field = strrchr(stat, ')');
    for (int i = 0; field && i <= FIELDS_BEFORE_START; i++)
        field = strchr(field + 1, ' ');
    return field ? strtoll(field, NULL, 10) : -1;
}

rs_process rs_process_identify(void) {
    rs_process process = {.start_ticks = start_ticks()};
    read_text("/proc/sys/kernel/random/boot_id", process.boot_id, sizeof process.boot_id);
    process.boot_id[strcspn(process.boot_id, "\n")] = '\0';
    if (readlink("/proc/self/ns/pid", process.pid_namespace, sizeof process.pid_namespace - 1) < 0)
        process.pid_namespace[0] = '\0';
    return process;
}

int rs_process_id(void) {
    return (int)getpid();
}

bool rs_file_fits(const char *folder, uint64_t bytes, unsigned part) {
    struct statvfs space;
    struct rlimit limit;
    return statvfs(folder, &space) == 0 &&
           (!space.f_blocks || space.f_bavail * space.f_frsize / part >= bytes) &&
           getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= bytes;
}
