#include "os/memory.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

void *rs_reserve(size_t bytes) {
    void *start =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    /* Where huge pages are the default, one written byte would take 2 MiB. */
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

void rs_release(void *start, size_t bytes) {
    if (start)
        munmap(start, bytes);
}

void rs_prefer_huge_pages(void *start, size_t bytes) {
    size_t skip = -(uintptr_t)start % RS_PAGE;
    if (bytes > skip + RS_PAGE)
        madvise((char *)start + skip, (bytes - skip) / RS_PAGE * RS_PAGE, MADV_HUGEPAGE);
}

bool rs_read_safely(void *into, uintptr_t from, size_t bytes) {
    struct iovec local = {into, bytes};
    struct iovec remote = {(void *)from, bytes};
    return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == (ssize_t)bytes;
}

void rs_read_batch(rs_read *reads, size_t count) {
    enum { AT_ONCE = 256 };
    if (!count)
        return;
    /* No larger than needed: a signal handler may be on a small stack. */
    struct iovec local[count < AT_ONCE ? count : AT_ONCE];
    struct iovec remote[count < AT_ONCE ? count : AT_ONCE];
    pid_t self = getpid();
    while (count) {
        size_t tried = count < AT_ONCE ? count : AT_ONCE;
        for (size_t i = 0; i < tried; i++) {
            local[i] = (struct iovec){reads[i].into, reads[i].bytes};
            remote[i] = (struct iovec){(void *)reads[i].from, reads[i].bytes};
        }
        ssize_t copied = process_vm_readv(self, local, tried, remote, tried, 0);
        size_t done = 0;
        for (; done < tried && copied >= (ssize_t)reads[done].bytes; done++) {
            copied -= (ssize_t)reads[done].bytes;
            reads[done].done = true;
        }
        /* The kernel stops at the first piece that it cannot read. */
        if (done < tried)
            reads[done++].done = false;
        reads += done;
        count -= done;
    }
}

void rs_discard(void *start, size_t bytes) {
    madvise(start, bytes, MADV_DONTNEED);
}
