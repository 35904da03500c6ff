/* What the kernel says of this process's memory: totals, mappings, and which pages are resident.
 *
 * smaps and smaps_rollup are not used: they hold the lock of the address space for a whole mapping, during
 * which no other thread can map memory. Nor is mincore, for which systemd's usual filter kills a service. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rs_totals {
    uint64_t anonymous_bytes, file_bytes, shared_bytes;
    uint64_t hugetlb_bytes; /* in none of those */
    uint64_t swapped_bytes;
    uint64_t threads;
} rs_totals;

/* False if the kernel does not give them. It walks nothing, so it is quick. */
bool rs_totals_read(rs_totals *totals);

typedef enum rs_backing {
    RS_BACKING_NONE, /* anonymous */
    RS_BACKING_BREAK,
    RS_BACKING_FIRST_STACK,
    RS_BACKING_HUGETLB,
    RS_BACKING_PRIVATE_FILE, /* its written pages are anonymous */
    RS_BACKING_SHARED_FILE,
    RS_BACKING_SHARED_MEMORY
} rs_backing;

typedef struct rs_mapping {
    uintptr_t start, end;
    rs_backing backing;
    uint64_t inode;
} rs_mapping;

enum { RS_WALK_PAGES = 512 };

/* One pass over the address space. It rests now and then, so that threads that wait for the kernel's lock of
 * the address space get it. */
typedef struct rs_walk {
    int pagemap;
    bool failed;
    uint64_t give_up_cpu_ns, rested_ns;
    uintptr_t first_page; /* of the entries */
    uint64_t entries[RS_WALK_PAGES];
} rs_walk;

typedef void rs_mapping_visitor(rs_walk *walk, const rs_mapping *mapping, void *argument);

/* Visits the mappings that can be accessed, in rising order. Returns NULL, or why it could not. */
const char *rs_walk_mappings(rs_mapping_visitor *visitor, void *argument);

/* The resident bytes of a range: those that no file is behind, or all. */
uint64_t rs_anonymous_bytes(rs_walk *walk, uintptr_t start, uintptr_t end);
uint64_t rs_present_bytes(rs_walk *walk, uintptr_t start, uintptr_t end);

/* The descriptor under which the process has had this file open since it started, or -1. */
int rs_early_descriptor(uint64_t inode);
/* The memory that a file in memory takes; 0 if the descriptor is no longer that file's. */
uint64_t rs_file_memory(int descriptor, uint64_t inode);
