/* Address space, and reads that cannot fault. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* No machine has smaller pages, so bytes within one such block are mapped together. */
#define RS_PAGE ((size_t)4096)

size_t rs_page_size(void);

/* Zeroed address space that takes memory only where it is written, even after mlockall(MCL_FUTURE). All of it
 * is taken from the account. NULL on failure. */
void *rs_reserve(size_t bytes);
/* Moves a reservation, or with NULL none, into a larger one. On failure it returns NULL and keeps the old. */
void *rs_enlarge(void *start, size_t bytes, size_t new_bytes);
/* Accepts NULL. */
void rs_release(void *start, size_t bytes);

/* The same for a table that is far larger than its use. Its user takes from the account what it writes. */
void *rs_reserve_unpaid(size_t bytes);
void rs_release_unpaid(void *start, size_t bytes);

/* Copies from an address that may be unmapped. It is a system call, and safe in a signal handler. */
bool rs_read_safely(void *into, uintptr_t from, size_t bytes);

/* Why every such copy fails, as under some seccomp filters; NULL if they work. */
const char *rs_safe_reads_obstacle(void);

/* As rs_read_safely if careful; otherwise a plain copy, for memory that is known to be there. */
static inline bool rs_copy_from(void *into, uintptr_t from, size_t bytes, bool careful) {
    if (careful)
        return rs_read_safely(into, from, bytes);
    memcpy(into, (const void *)from, bytes);
    return true;
}

/* The word at an address that may be unmapped, or 0. */
static inline uintptr_t rs_word_at(uintptr_t address) {
    uintptr_t word = 0;
    return rs_read_safely(&word, address, sizeof word) ? word : 0;
}

typedef struct rs_read {
    void *into;
    uintptr_t from;
    size_t bytes;
    bool done;
} rs_read;

/* Many such copies in few system calls, in their order; each says whether it was done. */
void rs_read_batch(rs_read *reads, size_t count);

/* For a part of a reservation that will be written all over. */
void rs_prefer_huge_pages(void *start, size_t bytes);

/* Zeroes a part of a reservation, and gives back the memory of its whole pages. */
void rs_discard(void *start, size_t bytes);
