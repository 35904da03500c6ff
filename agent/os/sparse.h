/* Address space of which only a little is ever written. Until a part is opened it reads as zero, and takes no
 * memory even in a process that calls mlockall, which makes all of an rs_reserve resident. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* NULL on failure. */
void *rs_sparse_reserve(size_t bytes);
/* The same, with its first bytes open. */
void *rs_sparse_reserve_with_head(size_t bytes, size_t head_bytes);
/* Accepts NULL. */
void rs_sparse_release(void *start);

/* Makes a range writable for good, and takes it from the account as book-keeping; it may be so already, as
 * all other memory is. One system call, safe on any thread. */
bool rs_sparse_open(void *start, size_t bytes);
