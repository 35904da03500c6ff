/* Allocation samples, summed by class and stack over two periods: the present one and the one before.
 * Pure logic, with no lock of its own. */
#pragma once

#include "allocations/frame_names.h"
#include "snapshot/allocations.h"

#define RS_SITE_TABLE_SIZE 4096

/* Two keys are compared as bytes, so start with a zeroed one. */
typedef struct rs_site_key {
    jvmtiFrameInfo frames[RS_ALLOCATION_DEPTH];
    jint depth;
    jint humongous;
    char class_name[RS_NAME_SIZE];
} rs_site_key;

typedef struct rs_site_sums {
    uint64_t bytes[2], samples[2]; /* the present period first */
} rs_site_sums;

typedef struct rs_site {
    rs_site_sums sums;
    rs_site_key key;
} rs_site;

/* A zeroed one is empty. */
typedef struct rs_site_table {
    rs_site_sums all; /* with the samples whose site found no room */
    uint32_t count;
    uint16_t places[2 * RS_SITE_TABLE_SIZE]; /* by hash: 1 + the place in sites, or 0 */
    rs_site sites[RS_SITE_TABLE_SIZE];
    rs_frame_names names; /* of every frame of those sites */
} rs_site_table;

/* Counts a sample that stands for so many bytes, and returns NULL. If it would begin a site with a frame that
 * has no name, it returns that frame instead: add it to the names, and call again. */
const jvmtiFrameInfo *rs_site_table_add(rs_site_table *table, const rs_site_key *key, uint64_t bytes);

/* Begins a new period, and drops the sites that had no sample in the one that ends, and their names. */
void rs_site_table_turn(rs_site_table *table);

/* Copies the sites with the most bytes, largest first, and returns their number. */
uint32_t rs_site_table_largest(const rs_site_table *table, rs_site sites[RS_MAX_ALLOCATION_SITES]);

static inline uint64_t rs_both_periods(const uint64_t sums[2]) {
    return sums[0] + sums[1];
}
