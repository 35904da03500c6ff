/* Live bytes, holders and classes over time: one point for each marking, others from the collector where
 * markings are wanting, and fewer the older they are. */
#pragma once

#include "snapshot/culprit.h"
#include "snapshot/holders.h"
#include "snapshot/series.h"

#define RS_HISTORY_POINTS (RS_SERIES_POINTS - 1) /* a series of it has one more, for the present */
#define RS_HISTORY_HOLDERS 128
#define RS_HISTORY_CLASSES 48

/* What one marking found, or a collection left. A holder or a class that was too small to be listed has 0. */
typedef struct rs_point {
    int64_t timestamp_ms;
    uint64_t time_ns; /* monotonic */
    uint64_t live_bytes;
    uint64_t soft_bytes;     /* the part that only soft references keep */
    uint64_t occupied_bytes; /* what no collection can free: live, less soft, plus humongous waste */
    bool marked;             /* otherwise the bytes are the collector's, and the rest is empty */
    uint64_t garbage_bytes;  /* the most that collections had left since the point before, less live */
    uint64_t finalizable_objects;
    uint32_t repeated_loaders;
    bool has_holders;
    uint64_t holders[RS_HISTORY_HOLDERS]; /* retained bytes, by column */
    uint64_t objects[RS_HISTORY_HOLDERS]; /* retained */
    uint32_t owners[RS_HISTORY_HOLDERS];  /* about how many objects have the holder's field */
    uint64_t shared[RS_MAX_SHARED];       /* what several fields keep together, by column */
    uint64_t classes[RS_HISTORY_CLASSES];
} rs_point;

/* The highest figure among the points that were dropped, so that a rare batch is still known to recur. */
typedef struct rs_peak {
    uint64_t bytes;
    uint64_t time_ns;
} rs_peak;

typedef struct rs_column {
    char name[RS_NAME_SIZE];
    rs_peak dropped;
} rs_column;

/* The gravest trend of the heap or of a holder. Unless it rises or leaks, the rest is empty. */
typedef struct rs_rise {
    rs_trend trend;
    rs_culprit culprit; /* with its bytes a second */
    bool soft;          /* it is no field's, and softly held data rises with it */
    bool halted;        /* it has met the heap's limit, and the figures are of the time before */
} rs_rise;

typedef struct rs_history {
    uint64_t revision; /* changes with anything here */
    uint32_t point_count, holder_count, shared_count, class_count;
    uint64_t scan_number, holders_number; /* the last that were taken in */
    rs_peak dropped;                      /* of occupied_bytes */
    uint64_t marked_waste_bytes;          /* heap.humongous_waste_bytes at the last marking */
    uint64_t first_full_cycle; /* of the marking cycles in a row that have left the heap full; or 0 */
    /* These five tell whether the last point still holds, and change without the revision. */
    uint64_t unchanged_ns;     /* up to then the heap was seen not to grow; at least the last point's time */
    int64_t kept_bytes;        /* collections.used_after_bytes, as last seen */
    uint64_t least_kept_bytes; /* the lowest of those since the last point */
    uint64_t most_kept_bytes;  /* and the highest */
    uint64_t settled_bytes; /* in use at the last point, or after a later collection that showed no growth */
    rs_rise rise;
    /* For each of rs_holders.list; not a number where too little is known. */
    double growth_bytes_per_s[RS_MAX_HOLDERS];
    /* For each of rs_holders.list, its column, or RS_UNKNOWN. */
    int16_t column_of[RS_MAX_HOLDERS];
    int16_t shared_column_of[RS_MAX_SHARED];
    /* Only the counted part of these is ever touched. */
    rs_column holders[RS_HISTORY_HOLDERS];
    rs_column shared[RS_MAX_SHARED];
    rs_column classes[RS_HISTORY_CLASSES];
    rs_point points[RS_HISTORY_POINTS]; /* oldest first */
} rs_history;
