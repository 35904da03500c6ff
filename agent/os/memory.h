/* Address space, and reads that cannot fault. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_PAGE ((size_t)4096)

/* Zeroed address space that takes memory only where it is written; NULL on failure. */
void *rs_reserve(size_t bytes);
/* Accepts NULL. */
void rs_release(void *start, size_t bytes);

/* Copies from an address that may be unmapped. It is a system call, and safe in a signal handler. */
bool rs_read_safely(void *into, uintptr_t from, size_t bytes);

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
