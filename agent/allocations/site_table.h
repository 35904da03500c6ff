/* Allocation samples, summed by class and stack over two periods: the present one and the one before.
 * Sampled objects are followed by weak references, which tell what is freed. Pure logic, with no lock of its
 * own. */
#pragma once

#include "allocations/frame_names.h"
#include "snapshot/allocations.h"

#define RS_SITE_TABLE_SIZE 4096
#define RS_MAX_FOLLOWED 16384

/* Two keys are compared as bytes, so start with a zeroed one. */
typedef struct rs_site_key {
    jvmtiFrameInfo frames[RS_ALLOCATION_DEPTH];
    jint depth;
    jint humongous;
    char class_name[RS_NAME_SIZE];
} rs_site_key;

typedef struct rs_site_sums {
    uint64_t bytes[2], samples[2]; /* the present period first */
    uint64_t followed_bytes[2];    /* of the samples that were given a reference */
    uint64_t unfreed_bytes[2];     /* of those that still have it */
} rs_site_sums;

typedef struct rs_site {
    rs_site_sums sums;
    rs_site_key key;
} rs_site;

typedef struct rs_followed_sample {
    jweak object;
    uint64_t bytes; /* that it stands for */
    uint16_t site;  /* its place in sites */
    uint8_t period;
} rs_followed_sample;

/* References that the table has let go, for the caller to delete. */
typedef struct rs_dropped {
    jweak list[RS_MAX_FOLLOWED];
    uint32_t count;
} rs_dropped;

/* A zeroed one is empty. */
typedef struct rs_site_table {
    rs_site_sums all; /* with the samples whose site found no room */
    uint32_t count;
    uint16_t places[2 * RS_SITE_TABLE_SIZE]; /* by hash: 1 + the place in sites, or 0 */
    rs_site sites[RS_SITE_TABLE_SIZE];
    rs_frame_names names; /* of every frame of those sites */
    uint32_t followed_count;
    rs_followed_sample followed[RS_MAX_FOLLOWED];
} rs_site_table;

uint64_t rs_site_hash(const rs_site_key *key);

/* Counts a sample that stands for so many bytes, and returns NULL. If it would begin a site with a frame that
 * has no name, it returns that frame instead: add it to the names, and call again. */
const jvmtiFrameInfo *rs_site_table_add(rs_site_table *table, const rs_site_key *key, uint64_t bytes);

/* Follows the object of the sample that was just counted. False if there is no room for it or its site. */
bool rs_site_table_follow(rs_site_table *table, const rs_site_key *key, uint64_t bytes, jweak object);

/* Drops the references to objects that are gone. */
void rs_site_table_sweep(rs_site_table *table, bool (*is_gone)(jweak object), rs_dropped *dropped);

/* Begins a new period. It drops the samples of the period before the one that ends, and the sites and names
 * that only those had. */
void rs_site_table_turn(rs_site_table *table, rs_dropped *dropped);

/* Copies the sites with the most bytes, then the others with the most unfreed, and returns their number. */
uint32_t rs_site_table_largest(const rs_site_table *table, rs_site sites[RS_MAX_ALLOCATION_SITES]);

static inline uint64_t rs_both_periods(const uint64_t sums[2]) {
    return sums[0] + sums[1];
}
