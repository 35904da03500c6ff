#include "os/memory.h"

#include "os/account.h"
#include "os/own_memory.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

size_t rs_page_size(void) {
    return (size_t)getpagesize();
}

void *rs_reserve_unpaid(size_t bytes) {
    /* After mlockall(MCL_FUTURE) a mapping is filled as soon as it can be read, unless it is unlocked first.
     */
    void *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    /* Only a locked mapping refuses this advice. A seccomp filter may forbid munlock to all others. */
    if (madvise(start, bytes, MADV_DONTNEED) != 0)
        munlock(start, bytes);
    if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(start, bytes);
        return NULL;
    }
    /* Where huge pages are the default, one written byte would take 2 MiB. */
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

void rs_release_unpaid(void *start, size_t bytes) {
    if (start)
        munmap(start, bytes);
}

static size_t whole_pages(size_t bytes) {
    return (bytes + rs_page_size() - 1) / rs_page_size() * rs_page_size();
}

void *rs_reserve(size_t bytes) {
    if (!rs_account_take(whole_pages(bytes)))
        return NULL;
    void *start = rs_reserve_unpaid(bytes);
    if (!start)
        rs_account_give(whole_pages(bytes));
    return start;
}

void *rs_enlarge(void *start, size_t bytes, size_t new_bytes) {
    void *larger = rs_reserve(new_bytes);
    if (larger && start) {
        memcpy(larger, start, bytes);
        rs_release(start, bytes);
    }
    return larger;
}

void rs_release(void *start, size_t bytes) {
    rs_release_unpaid(start, bytes);
    rs_account_give(start ? whole_pages(bytes) : 0);
}

void rs_prefer_huge_pages(void *start, size_t bytes) {
    size_t page = rs_page_size();
    size_t skip = -(uintptr_t)start % page;
    if (bytes > skip + page)
        madvise((char *)start + skip, (bytes - skip) / page * page, MADV_HUGEPAGE);
}

bool rs_read_safely(void *into, uintptr_t from, size_t bytes) {
    struct iovec local = {into, bytes};
    struct iovec remote = {(void *)from, bytes};
    return rs_read_own_memory(&local, &remote, 1) == (ssize_t)bytes;
}

const char *rs_safe_reads_obstacle(void) {
    const uintptr_t probe = 1;
    return rs_word_at((uintptr_t)&probe) ? NULL : "the process_vm_readv system call is not allowed here";
}

void rs_read_batch(rs_read *reads, size_t count) {
    enum { AT_ONCE = 256 };
    if (!count)
        return;
    /* No larger than needed: a signal handler may be on a small stack. */
    struct iovec local[count < AT_ONCE ? count : AT_ONCE];
    struct iovec remote[count < AT_ONCE ? count : AT_ONCE];
    while (count) {
        size_t tried = count < AT_ONCE ? count : AT_ONCE;
        for (size_t i = 0; i < tried; i++) {
            local[i] = (struct iovec){reads[i].into, reads[i].bytes};
            remote[i] = (struct iovec){(void *)reads[i].from, reads[i].bytes};
        }
        ssize_t copied = rs_read_own_memory(local, remote, tried);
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
    size_t page = rs_page_size();
    size_t head = -(uintptr_t)start % page;
    size_t whole = bytes > head ? (bytes - head) / page * page : 0;
    /* The kernel refuses if the application has locked its memory since. */
    if (!whole || madvise((char *)start + head, whole, MADV_DONTNEED) != 0) {
        memset(start, 0, bytes);
        return;
    }
    memset(start, 0, head);
    memset((char *)start + head + whole, 0, bytes - head - whole);
}
