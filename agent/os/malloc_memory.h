/* Which memory is malloc's. glibc is not asked, since mallinfo2 locks every arena for as long as it takes to
 * walk its free lists: its memory is known by the headers that it writes. */
#pragma once

#include "os/residence.h"

/* "glibc", "jemalloc" or "tcmalloc". Any other allocator passes for glibc, and none of its memory is found.
 */
const char *rs_allocator_name(void);

/* The most that jemalloc or tcmalloc has resident, by its own count; 0 for glibc. */
uint64_t rs_allocator_bytes(void);

/* The resident bytes of glibc's arenas and large blocks, within a stretch of one anonymous mapping. */
uint64_t rs_glibc_bytes(rs_walk *walk, uintptr_t start, uintptr_t end);
