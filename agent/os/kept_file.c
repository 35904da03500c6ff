#include "os/kept_file.h"

#include "os/log.h"
#include "perfdata/format.h"
#include "perfdata/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DRAFT_SIZE = PATH_MAX + sizeof ".XXXXXX" };

bool rs_kept_path(char path[PATH_MAX], const char *pattern) {
    size_t length = 0;
    for (; *pattern; pattern++) {
        char piece[32] = {*pattern};
        if (*pattern == '%' && pattern[1] && *++pattern != '%') {
            time_t now = time(NULL);
            struct tm fields;
            if (*pattern == 'p')
                (void)snprintf(piece, sizeof piece, "%d", (int)getpid());
            else if (!localtime_r(&now, &fields) ||
                     !strftime(piece, sizeof piece, "%Y-%m-%d_%H-%M-%S", &fields))
                return false;
        }
        if (length + strlen(piece) >= PATH_MAX)
            return false;
        memcpy(path + length, piece, strlen(piece));
        length += strlen(piece);
    }
    path[length] = '\0';
    return true;
}

static const char *check_replaceable(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? NULL : rs_error_text(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISLNK(status.st_mode) ? "it is a symbolic link" : "it is not a regular file";
    if (!status.st_size)
        return NULL;
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return rs_error_text(errno);
    char magic[RS_PERF_MAGIC_SIZE];
    bool counters =
        read(fd, magic, sizeof magic) == sizeof magic && !memcmp(magic, RS_PERF_MAGIC, sizeof magic);
    close(fd);
    return counters ? NULL : "it exists, and is not a counter file";
}

static bool copy(int target, int source, size_t bytes) {
    char buffer[RS_STREAM_SIZE];
    for (size_t done = 0; done < bytes;) {
        size_t wanted = bytes - done < sizeof buffer ? bytes - done : sizeof buffer;
        ssize_t count = pread(source, buffer, wanted, (off_t)done);
        if (count == 0)
            errno = ENODATA;
        if (count <= 0 || !rs_write_at(target, buffer, (size_t)count, done))
            return false;
        done += (size_t)count;
    }
    return true;
}

static int open_draft(char draft[DRAFT_SIZE], const char *path) {
    (void)snprintf(draft, DRAFT_SIZE, "%s.XXXXXX", path);
    return mkostemp(draft, O_CLOEXEC);
}

const char *rs_kept_try(const char *path) {
    char draft[DRAFT_SIZE];
    int fd = open_draft(draft, path);
    if (fd < 0)
        return rs_lasting_error_text(errno);
    close(fd);
    (void)unlink(draft);
    return check_replaceable(path);
}

const char *rs_kept_save(const char *path, int source, size_t bytes) {
    const char *problem = check_replaceable(path);
    if (problem)
        return problem;
    char draft[DRAFT_SIZE];
    int fd = open_draft(draft, path);
    if (fd < 0)
        return rs_error_text(errno);
    int error = copy(fd, source, bytes) ? 0 : errno;
    if (close(fd) != 0 && !error)
        error = errno;
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        (void)unlink(draft);
    return error ? rs_error_text(error) : NULL;
}

static int open_counters(const char *path, int access) {
    return check_replaceable(path) ? -1 : open(path, access | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* -1 if it is not there. */
static off_t offset_of(int fd, const char *text) {
    enum { OVERLAP = 64 };
    char buffer[RS_STREAM_SIZE];
    ssize_t count = sizeof buffer;
    for (off_t at = 0; count == sizeof buffer; at += count - OVERLAP) {
        count = pread(fd, buffer, sizeof buffer, at);
        const char *found = count > 0 ? memmem(buffer, (size_t)count, text, strlen(text)) : NULL;
        if (found)
            return at + (found - buffer);
    }
    return -1;
}

bool rs_kept_contains(const char *path, const char *text) {
    int fd = open_counters(path, O_RDONLY);
    if (fd < 0)
        return false;
    bool found = offset_of(fd, text) >= 0;
    close(fd);
    return found;
}

void rs_kept_amend(const char *path, const char *sign, const char *text, const char *new_text) {
    int fd = open_counters(path, O_RDWR);
    if (fd < 0)
        return;
    off_t at = offset_of(fd, sign) < 0 ? -1 : offset_of(fd, text);
    if (at >= 0)
        (void)rs_write_at(fd, new_text, strlen(text), (size_t)at);
    close(fd);
}

const char *rs_kept_move(const char *path, const char *to) {
    const char *problem = check_replaceable(to);
    return problem || rename(path, to) == 0 ? problem : rs_error_text(errno);
}
