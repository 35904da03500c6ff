#include "os/live_file.h"

#include "os/clock.h"
#include "os/compatible.h"
#include "os/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PARENT "/dev/shm/"
#define DRAFT ".new"

typedef struct draft_path {
    char text[RS_LIVE_PATH_SIZE + sizeof DRAFT];
} draft_path;

static draft_path draft_of(const rs_live_file *file) {
    draft_path draft;
    (void)snprintf(draft.text, sizeof draft.text, "%s" DRAFT, file->path);
    return draft;
}

static bool still_has_name(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_nlink;
}

/* In a JVM started with its standard streams closed, what it prints would otherwise land in our file. */
static int above_standard_streams(int fd) {
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return moved;
}

/* A lock, unlike a pid, means the same in every pid namespace that shares the folder. */
static void remove_if_abandoned(int folder, const char *name) {
    if (!strstr(name, ".counters") && !strstr(name, ".control"))
        return;
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && still_has_name(fd))
        (void)unlinkat(folder, name, 0);
    close(fd);
}

static void sweep(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        remove_if_abandoned(dirfd(folder), entry->d_name);
    closedir(folder);
}

/* The parent is sticky, so once the folder is known to be ours nobody else can swap it. */
static const char *check_folder(const char *path) {
    struct stat status;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return rs_error_text(errno);
    if (!S_ISDIR(status.st_mode))
        return S_ISLNK(status.st_mode) ? "it is a symbolic link" : "it is not a folder";
    if (status.st_uid != geteuid())
        return "it belongs to another user";
    return status.st_mode & (S_IWGRP | S_IWOTH) ? "other users can write to it" : NULL;
}

const char *rs_live_prepare(char stem[RS_LIVE_PATH_SIZE]) {
    int length = snprintf(stem, RS_LIVE_PATH_SIZE, PARENT "regionscope-%u", (unsigned)geteuid());
    const char *problem = check_folder(stem);
    if (!problem)
        sweep(stem);
    /* The name only has to differ from others of the same pid, so the clock will do without entropy. */
    uint32_t tag = 0;
    if (!rs_random_bytes(&tag, sizeof tag))
        tag = (uint32_t)rs_now_ns();
    (void)snprintf(stem + length, RS_LIVE_PATH_SIZE - (size_t)length, "/%d-%08" PRIx32, (int)getpid(), tag);
    return problem;
}

/* Another agent's sweep can take the new file before it is locked; then it is made again. */
static bool create_named(rs_live_file *file) {
    for (int attempt = 0; attempt < 100; attempt++) {
        file->fd = above_standard_streams(
            open(draft_of(file).text, O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600));
        if (file->fd < 0)
            return false;
        if (flock(file->fd, LOCK_EX) == 0 && still_has_name(file->fd))
            return true;
        rs_live_close(file);
    }
    return false;
}

static bool create_anonymous(rs_live_file *file) {
    file->fd = above_standard_streams(rs_memory_file(file->path + strlen(PARENT)));
    (void)snprintf(file->path, sizeof file->path, "/proc/%d/fd/%d", (int)getpid(), file->fd);
    return file->fd >= 0;
}

bool rs_live_create(rs_live_file *file, const char *stem, const char *suffix, bool anonymous) {
    *file = (rs_live_file){.fd = -1, .anonymous = anonymous};
    (void)snprintf(file->path, sizeof file->path, "%s%s", stem, suffix);
    /* The mode is set outright: a memfd starts open to all, and a umask may have taken the owner's rights. */
    if ((anonymous ? create_anonymous(file) : create_named(file)) && fchmod(file->fd, 0600) == 0)
        return true;
    rs_live_close(file);
    return false;
}

bool rs_live_reveal(const rs_live_file *file) {
    return file->anonymous || rename(draft_of(file).text, file->path) == 0;
}

bool rs_live_has_room(const rs_live_file *file) {
    struct statvfs space;
    /* A tmpfs without a limit reports no blocks at all. */
    if (file->anonymous || fstatvfs(file->fd, &space) != 0 || !space.f_blocks || space.f_bavail)
        return true;
    errno = ENOSPC;
    return false;
}

bool rs_live_is_intact(const rs_live_file *file, size_t bytes) {
    struct stat status;
    return fstat(file->fd, &status) == 0 && (size_t)status.st_size >= bytes;
}

size_t rs_live_read(int fd, void *into, size_t count, size_t offset) {
    ssize_t length = pread(fd, into, count, (off_t)offset);
    return length > 0 ? (size_t)length : 0;
}

bool rs_live_empty(int fd) {
    return ftruncate(fd, 0) == 0;
}

void rs_live_discard(const rs_live_file *file, size_t offset, size_t count) {
    (void)fallocate(file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)count);
}

void rs_live_close(rs_live_file *file) {
    if (file->fd < 0)
        return;
    int cause = errno;
    if (!file->anonymous && unlink(file->path) != 0)
        (void)unlink(draft_of(file).text);
    close(file->fd);
    file->fd = -1;
    errno = cause;
}
