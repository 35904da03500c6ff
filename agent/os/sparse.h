/* Address space of which only a little is ever written. Until a part is opened it reads as zero, and takes no
 * memory even in a process that calls mlockall, which makes all of an rs_reserve resident. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* NULL on failure. Give it back with rs_release. */
void *rs_sparse_reserve(size_t bytes);

/* Makes a range writable for good; it may be so already. One system call, safe on any thread. */
bool rs_sparse_open(void *start, size_t bytes);
