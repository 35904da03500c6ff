/* The system call under the reads of os/memory.h. */
#pragma once

#include <sys/types.h>
#include <sys/uio.h>

/* process_vm_readv on this process, for pieces that match one to one: the number of bytes copied before the
 * first that could not be, or -1. Safe in a signal handler.
 *
 * The copy comes after the caller's earlier reads and before its later ones, which a system call alone does
 * not ensure on ARM. So a second look at a pointer or a count tells whether the JVM changed it during the
 * copy. */
ssize_t rs_read_own_memory(const struct iovec *into, const struct iovec *from, size_t count);
