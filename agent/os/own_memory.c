#include "os/own_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static bool pass_through(const int ends[2], char *into, const char *from, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t part = write(ends[1], from + done, bytes - done);
        if (part <= 0 || read(ends[0], into + done, (size_t)part) != part)
            return false;
        done += (size_t)part;
    }
    return true;
}

/* Not /proc/self/mem, which also reads protected pages: memory that the JVM gave back must fail. The pipe is
 * made each time, since the application could close a descriptor that was kept, and reuse it. */
static ssize_t read_through_pipe(const struct iovec *into, const struct iovec *from, size_t count) {
    int ends[2];
    if (pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0)
        return -1;
    ssize_t copied = 0;
    for (size_t i = 0; i < count && pass_through(ends, into[i].iov_base, from[i].iov_base, into[i].iov_len);
         i++)
        copied += (ssize_t)into[i].iov_len;
    close(ends[0]);
    close(ends[1]);
    return copied;
}

/* Asking each time would be a second system call for every read. A child of fork has another. */
static _Atomic pid_t known_pid;

static void forget_pid(void) {
    known_pid = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, forget_pid);
}

ssize_t rs_read_own_memory(const struct iovec *into, const struct iovec *from, size_t count) {
    atomic_thread_fence(memory_order_acquire);
    if (!known_pid)
        known_pid = getpid();
    ssize_t copied = process_vm_readv(known_pid, into, count, from, count, 0);
    /* An emulator, such as runs an arm64 container on x86-64, lacks the call. A refusal is respected. */
    if (copied < 0 && errno == ENOSYS)
        copied = read_through_pipe(into, from, count);
    atomic_thread_fence(memory_order_acquire);
    return copied;
}
