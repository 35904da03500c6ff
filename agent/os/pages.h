/* Where pages lie, and moving them. Nodes are the kernel's numbers; a call that fails leaves errno set. */
#pragma once

#include "text/id_list.h"

typedef enum rs_memory_policy {
    RS_MEMORY_DEFAULT,
    RS_MEMORY_BOUND,
    RS_MEMORY_INTERLEAVED,
    RS_MEMORY_OTHER
} rs_memory_policy;

/* Sets each page's node, or a negative number where it has none or the kernel will not say. */
bool rs_pages_locate(const uintptr_t *pages, size_t count, int *nodes);

/* Makes a range prefer one node, and moves its pages there. Automatic balancing then leaves them alone,
 * and a full node sends new pages elsewhere instead of failing. */
bool rs_pages_prefer(uintptr_t start, size_t bytes, int node);

/* Takes a range's policy away. The pages stay. */
bool rs_pages_unbind(uintptr_t start, size_t bytes);

/* The policy of the range at an address, or with 0 the calling thread's. */
bool rs_pages_policy(uintptr_t address, rs_memory_policy *policy, rs_ids *nodes);
