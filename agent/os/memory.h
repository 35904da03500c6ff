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
