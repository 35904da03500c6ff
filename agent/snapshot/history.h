/* Live bytes, holders and classes over time: one point for each marking, and fewer the older they are. */
#pragma once

#include "snapshot/holders.h"

#define RS_HISTORY_POINTS 128
#define RS_HISTORY_HOLDERS 128
#define RS_HISTORY_CLASSES 48

/* What one marking found. A holder or a class that was too small to be listed has 0. */
typedef struct rs_point {
    int64_t timestamp_ms;
    uint64_t time_ns; /* monotonic */
    uint64_t live_bytes;
    uint64_t occupied_bytes; /* what no collection can free: live, less soft, plus humongous waste */
    uint64_t finalizable_objects;
    uint32_t repeated_loaders;
    bool has_holders;
    uint64_t holders[RS_HISTORY_HOLDERS]; /* retained bytes, by column */
    uint32_t owners[RS_HISTORY_HOLDERS];  /* about how many objects have the holder's field */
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

/* A rise that has lasted, and still goes on. */
typedef struct rs_rise {
    bool found;
    uint64_t since_ns;
    uint64_t span_ns; /* up to the last marking that showed it in full; the figures are of that time */
    uint32_t points;
    uint64_t bytes;            /* that it has added */
    double bytes_per_s;        /* at which the heap fills */
    char holder[RS_NAME_SIZE]; /* empty if no one holder explains it */
    double holder_bytes_per_s;
} rs_rise;

typedef struct rs_history {
    uint64_t revision; /* changes with anything here */
    uint32_t point_count, holder_count, class_count;
    rs_peak dropped;             /* of occupied_bytes */
    uint64_t marked_waste_bytes; /* heap.humongous_waste_bytes at the last marking */
    uint64_t least_used_bytes;   /* the lowest heap.used_bytes since then; it changes without the revision */
    rs_rise rise;
    /* For each of rs_holders.list; not a number where too little is known. */
    double growth_bytes_per_s[RS_MAX_HOLDERS];
    /* For each of rs_holders.list, its column, or RS_UNKNOWN. */
    int16_t column_of[RS_MAX_HOLDERS];
    /* Only the counted part of these is ever touched. */
    rs_column holders[RS_HISTORY_HOLDERS];
    rs_column classes[RS_HISTORY_CLASSES];
    rs_point points[RS_HISTORY_POINTS]; /* oldest first */
} rs_history;
