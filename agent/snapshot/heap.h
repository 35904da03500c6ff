/* The region table, as the collector's own tables gave it at the last refresh. */
#pragma once

#include "snapshot/common.h"

#define RS_HUMONGOUS_SIZES 32

/* The values are the characters of the regionscope.regions.kinds counter. */
typedef enum rs_kind {
    RS_KIND_UNKNOWN = '?',
    RS_KIND_UNCOMMITTED = '_',
    RS_KIND_FREE = '.',
    RS_KIND_EDEN = 'E',
    RS_KIND_SURVIVOR = 'S',
    RS_KIND_YOUNG = 'Y', /* generational ZGC, which does not tell eden from survivor */
    RS_KIND_OLD = 'O',
    RS_KIND_HUMONGOUS = 'H',
    RS_KIND_ARCHIVE = 'A',
    RS_KIND_REGULAR = 'R' /* a collector with one generation */
} rs_kind;

/* The flags of the data word. The one for "live is known" follows from rs_scan.live. */
enum {
    RS_FLAG_UNUSED = 1,
    RS_FLAG_COLLECTION_SET = 2,
    RS_FLAG_HUMONGOUS = 4,
    RS_FLAG_RECENTLY_ALLOCATED = 8,
    RS_FLAG_PINNED = 16
};

/* The bits of the regionscope.regions.status counter. */
enum { RS_STATUS_MARKING = 1, RS_STATUS_EVACUATING = 2, RS_STATUS_UPDATING = 4, RS_STATUS_PAUSE = 8 };

typedef struct rs_region {
    uint64_t start; /* address of its region_bytes; 0 where they are not one range (joined ZGC pages) */
    uint64_t used;
    uint32_t epoch; /* changes whenever the collector may have moved or freed the contents */
    uint8_t kind;   /* rs_kind */
    uint8_t flags;
} rs_region;

typedef struct rs_heap {
    uint32_t count;  /* fixed for the JVM's life; 0 where the regions cannot be read */
    uint32_t joined; /* the collector's regions in each of ours */
    uint64_t region_bytes;
    uint64_t used_bytes;
    uint64_t committed_bytes;      /* 0 where it is not known: on ZGC */
    int64_t humongous_waste_bytes; /* as of the last digest; RS_UNKNOWN where it cannot be read */
    rs_quality used_quality;
    uint32_t status;
    uint32_t known_status; /* the status bits that this collector shows */
    uint32_t known_flags;  /* the region flags that this collector shows */
    /* The sizes of the humongous objects that were last seen to appear; 0 in unused places. */
    uint64_t new_humongous[RS_HUMONGOUS_SIZES];
    rs_region regions[RS_MAX_REGIONS];
} rs_heap;
