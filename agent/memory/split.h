/* Splits the process's resident memory into its parts, by the kernel's page tables.
 *
 * The heap's pages, which are most of them, are not read: the heap is the anonymous memory that lies nowhere
 * else. ZGC's is a file in memory, which may be mapped three times, and counts as what that file takes. */
#pragma once

#include "os/residence.h"
#include "snapshot/memory.h"

typedef struct rs_split {
    rs_totals totals; /* read just after the pages */
    /* Anonymous memory only. Direct buffers are still in malloc. */
    uint64_t bytes[RS_PART_COUNT];
    uint64_t heap_file_bytes; /* 0 unless the heap is a file */
    /* Shared memory and hugetlb pages outside the heap, for which the totals are no use if it is a file. */
    uint64_t shared_bytes, hugetlb_bytes;
} rs_split;

/* Returns NULL, or why there is no split. */
const char *rs_split_measure(rs_split *split);

/* What the heap's file takes now, or 0. One system call. */
uint64_t rs_split_heap_file_bytes(void);
