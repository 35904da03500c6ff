/* Where ZGC keeps its pages, colours and forwarding, in each of its three designs. Private to hotspot/. */
#pragma once

#include "arch/hotspot_port.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Pages are made of granules, and the tables have one entry for each. */
#define RS_Z_GRANULE_SHIFT 21
#define RS_Z_GRANULE (UINT64_C(1) << RS_Z_GRANULE_SHIFT)

#define RS_Z_REMAP_SHIFT 12

enum { RS_Z_YOUNG, RS_Z_OLD, RS_Z_GENERATIONS };

typedef struct rs_z_tables {
    bool generational;
    bool forwards_in_page; /* JDK 11: a page holds its own forwarding, and stays in the table when it is freed
                            */
    uintptr_t offset_mask; /* the heap begins at offset_mask + 1 */
    size_t granules;       /* that the tables have entries for */
    const uintptr_t *pages;
    const uintptr_t *forwardings[RS_Z_GENERATIONS]; /* NULL where there is no such table */

    const volatile uint32_t *phase;     /* NULL with generations */
    const volatile uintptr_t *bad_mask; /* a reference with one of these bits may be out of date */
    const volatile uintptr_t *good_mask;
    const volatile uintptr_t *store_mask; /* with generations: the whole colour of a new reference */
    ptrdiff_t thread_masks; /* with generations: a thread's own good mask, and then its bad one; else -1 */
    const int *small_alignment_shift;

    uintptr_t used; /* the first of used_count byte counts, one for each NUMA partition */
    uint32_t used_count;
    uint64_t capacity;
    const volatile size_t *stalled; /* how many allocations wait for memory; NULL if it was not found */

    struct {
        ptrdiff_t type, sequence, start, extent, top, forwarding;
        bool extent_is_size; /* else it is the end */
        size_t bytes;
    } page;
    struct {
        ptrdiff_t start, alignment_shift, users, length;
        size_t bytes; /* its entries follow */
    } forwarding;
} rs_z_tables;

/* Filled once by rs_z_open. */
extern rs_z_tables rs_z;

bool rs_z_open(uintptr_t collected_heap);
uint64_t rs_z_used_bytes(void);

/* In the heap's first view. Bits above the offset are ignored. */
static inline uintptr_t rs_z_address(uintptr_t offset) {
    return (offset & rs_z.offset_mask) + rs_z.offset_mask + 1;
}

/* With generations, four bits of a colour say which moves a reference has seen. As a number, its bit
 * RS_Z_YOUNG or RS_Z_OLD flips whenever that generation begins to move objects. -1 for no valid colour. */
static inline int rs_z_moves_seen(uintptr_t reference) {
    unsigned bits = (RS_ZGC_INVERTED_REMAP ? ~reference : reference) >> RS_Z_REMAP_SHIFT & 0xf;
    return bits ? __builtin_ctz(bits) : -1;
}

/* With generations: whether one has begun to mark, and has not yet begun to move what it marked. */
bool rs_z_awaits_moving(int generation);
