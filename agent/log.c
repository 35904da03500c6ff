#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "regionscope: "

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char target[PATH_MAX];

void rs_log_direct(const char *destination) {
    pthread_mutex_lock(&lock);
    (void)snprintf(target, sizeof target, "%s", strcmp(destination, "stderr") == 0 ? "" : destination);
    pthread_mutex_unlock(&lock);
}

const char *rs_error_text(int error) {
    static _Thread_local char text[64];
    return strerror_r(error, text, sizeof text);
}

/* The file is opened for each line, so that rotation works and no descriptor is held. */
static void emit(const char *text) {
    if (!target[0]) {
        (void)dprintf(STDERR_FILENO, PREFIX "%s\n", text);
        return;
    }
    int fd = open(target, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0 || dprintf(fd, PREFIX "%s\n", text) < 0)
        (void)dprintf(STDERR_FILENO, PREFIX "%s (cannot write log=%s: %s)\n", text, target,
                      rs_error_text(errno));
    if (fd >= 0)
        close(fd);
}

void rs_log(const char *format, ...) {
    char text[PIPE_BUF - sizeof PREFIX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    if (strcmp(target, "off") != 0)
        emit(text);
    pthread_mutex_unlock(&lock);
}
