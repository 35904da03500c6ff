#include "os/sparse.h"

#include "os/account.h"
#include "os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_RESERVATIONS = 16 };

/* Each page is paid for once, however often it is opened. */
typedef struct reservation {
    _Atomic uint64_t *_Atomic paid; /* a bit for each page; NULL in a free place */
    _Atomic uintptr_t start;        /* stored last, and publishes the rest */
    _Atomic size_t pages;
} reservation;

static reservation reservations[MOST_RESERVATIONS];

static reservation *find(uintptr_t address) {
    for (reservation *at = reservations; at < reservations + MOST_RESERVATIONS; at++) {
        uintptr_t start = at->start;
        if (start && (address - start) / rs_page_size() < at->pages)
            return at;
    }
    return NULL;
}

static bool enter(void *start, size_t pages) {
    _Atomic uint64_t *paid = calloc(pages / 64 + 1, sizeof *paid);
    for (reservation *at = reservations; paid && at < reservations + MOST_RESERVATIONS; at++) {
        _Atomic uint64_t *none = NULL;
        if (atomic_compare_exchange_strong(&at->paid, &none, paid)) {
            at->pages = pages;
            at->start = (uintptr_t)start;
            return true;
        }
    }
    free((void *)paid);
    return false;
}

void *rs_sparse_reserve(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_NOHUGEPAGE);
    if (enter(start, (bytes + rs_page_size() - 1) / rs_page_size()))
        return start;
    munmap(start, bytes);
    return NULL;
}

void *rs_sparse_reserve_with_head(size_t bytes, size_t head_bytes) {
    void *start = rs_sparse_reserve(bytes);
    if (start && rs_sparse_open(start, head_bytes))
        return start;
    rs_sparse_release(start);
    return NULL;
}

bool rs_sparse_open(void *start, size_t bytes) {
    size_t size = rs_page_size();
    reservation *whole = find((uintptr_t)start);
    if (!whole)
        return true;
    size_t offset = (uintptr_t)start - whole->start;
    for (size_t page = offset / size; page * size < offset + bytes; page++) {
        if (!rs_account_take_small(size))
            return false;
        if (atomic_fetch_or(&whole->paid[page / 64], UINT64_C(1) << page % 64) >> page % 64 & 1)
            rs_account_give_small(size);
    }
    return mprotect((char *)start - offset % size, offset % size + bytes, PROT_READ | PROT_WRITE) == 0;
}

void rs_sparse_release(void *start) {
    reservation *whole = find((uintptr_t)start);
    if (!whole)
        return;
    for (size_t word = 0; word <= whole->pages / 64; word++)
        rs_account_give_small((uint64_t)__builtin_popcountl(whole->paid[word]) * rs_page_size());
    whole->start = 0;
    munmap(start, whole->pages * rs_page_size());
    free((void *)atomic_exchange(&whole->paid, NULL));
}
