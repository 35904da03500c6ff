/* Our own copy of ZGC's page table. ZGC frees its structures while we read them, so they are read with safe
 * reads, and only when they may have changed. Private to hotspot/; the caller of update holds a lock. */
#pragma once

#include "hotspot/collectors/zgc_tables.h"
#include "hotspot/epochs.h"
#include "hotspot/heap.h"

#include <stdatomic.h>

/* Where the objects of a page went: an open hash table in the JVM's memory. */
typedef struct rs_z_forwarding {
    uintptr_t source; /* ZGC's structure; 0 for none */
    uintptr_t entries;
    uint64_t start; /* of the page */
    uint32_t length;
    uint32_t pauses; /* the collector's count when this was read */
    uint8_t alignment_shift;
    bool unfinished;
} rs_z_forwarding;

typedef struct rs_z_granule {
    uintptr_t page;    /* the table's entry */
    uint64_t identity; /* differs for each use of a page; 0 where there is no page in use */
    uint32_t first;    /* the page's first granule */
    uint8_t kind;      /* rs_kind */
    bool moving;
    bool filling;          /* with generations: its top had changed at the last reading */
    uint8_t age;           /* with generations: 0 for a new page, up to 15 for an old one */
    uint64_t top;          /* with generations: of its objects, when the page was read */
    _Atomic uint32_t slot; /* 1 + its place among our regions, for as long as the page lives; else 0 */
    rs_unit_epoch epoch;
    rs_z_forwarding forwarding[RS_Z_GENERATIONS];
} rs_z_granule;

/* One for each granule of the address space. It takes memory only near those that have held a page. */
extern rs_z_granule *rs_z_granules;

bool rs_z_pages_open(void);

/* Returns whether nothing is on the move.
 * Only a thorough update is sure to find pages in a new part of the address space. */
bool rs_z_pages_update(bool thorough);

void rs_z_pages_visit(rs_space_visitor *visitor, void *argument);
bool rs_z_pages_moving(void);

/* With generations: whether an offset lies in the part of a page that has been handed out. A safe read. */
bool rs_z_is_allocated(uintptr_t offset);
