#include "os/log.h"

#include "os/compatible.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "regionscope: "
#define REPLY_KEY "reply="

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char target[PATH_MAX]; /* empty for stderr */
static int reply_fd = -1;

void rs_log_direct(const char *destination) {
    pthread_mutex_lock(&lock);
    (void)snprintf(target, sizeof target, "%s", strcmp(destination, "stderr") == 0 ? "" : destination);
    pthread_mutex_unlock(&lock);
}

const char *rs_error_text(int error) {
    return rs_error_description(error);
}

const char *rs_lasting_error_text(int error) {
    return error == EMFILE || error == ENFILE ? NULL : rs_error_text(error);
}

static int open_file(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
}

const char *rs_log_try(const char *destination) {
    if (strcmp(destination, "stderr") == 0 || strcmp(destination, "off") == 0)
        return NULL;
    int fd = open_file(destination);
    if (fd < 0)
        return rs_lasting_error_text(errno);
    close(fd);
    return NULL;
}

/* The file is opened for each line, so that rotation works and no descriptor is held. */
static void emit(const char *text) {
    if (!target[0]) {
        (void)dprintf(STDERR_FILENO, PREFIX "%s\n", text);
        return;
    }
    int fd = open_file(target);
    if (fd < 0 || dprintf(fd, PREFIX "%s\n", text) < 0)
        (void)dprintf(STDERR_FILENO, PREFIX "%s (cannot write log=%s: %s)\n", text, target,
                      rs_error_text(errno));
    if (fd >= 0)
        close(fd);
}

static void write_line(bool is_reply, const char *format, va_list arguments) {
    char text[PIPE_BUF - sizeof PREFIX];
    (void)vsnprintf(text, sizeof text, format, arguments);
    pthread_mutex_lock(&lock);
    if (is_reply && reply_fd >= 0)
        (void)dprintf(reply_fd, "%s\n", text);
    else if (strcmp(target, "off") != 0)
        emit(text);
    pthread_mutex_unlock(&lock);
}

void rs_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(false, format, arguments);
    va_end(arguments);
}

void rs_reply(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(true, format, arguments);
    va_end(arguments);
}

static void set_reply_fd(int fd) {
    pthread_mutex_lock(&lock);
    if (reply_fd >= 0)
        close(reply_fd);
    reply_fd = fd;
    pthread_mutex_unlock(&lock);
}

const char *rs_reply_begin(const char *options) {
    if (strncmp(options, REPLY_KEY, strlen(REPLY_KEY)) != 0)
        return options;
    options += strlen(REPLY_KEY);
    size_t length = strcspn(options, ",");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s", (int)length, options);
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    set_reply_fd(fd);
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size))
        rs_reply_end();
    return options + length + (options[length] == ',');
}

void rs_reply_end(void) {
    set_reply_fd(-1);
}
