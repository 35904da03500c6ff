#include "os/own_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

/* The file is opened each time: the application could close a descriptor that was kept, and reuse it. */
static ssize_t read_through_proc(const struct iovec *into, const struct iovec *from, size_t count) {
    int fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        if (pread(fd, into[i].iov_base, into[i].iov_len, (off_t)from[i].iov_base) != (ssize_t)into[i].iov_len)
            break;
        copied += (ssize_t)into[i].iov_len;
    }
    close(fd);
    return copied;
}

ssize_t rs_read_own_memory(const struct iovec *into, const struct iovec *from, size_t count) {
    atomic_thread_fence(memory_order_acquire);
    ssize_t copied = process_vm_readv(getpid(), into, count, from, count, 0);
    /* An emulator, such as runs an arm64 container on x86-64, lacks the call. A refusal is respected. */
    if (copied < 0 && errno == ENOSYS)
        copied = read_through_proc(into, from, count);
    atomic_thread_fence(memory_order_acquire);
    return copied;
}
