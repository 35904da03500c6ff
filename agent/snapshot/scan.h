/* What the last marking, a scan or a survey, found. Whatever concerns a region whose contents have moved
 * since is already taken out, so a reader checks no epoch. */
#pragma once

#include "snapshot/holders.h"
#include "snapshot/workers.h"

#define RS_REGION_CLASSES 3

typedef struct rs_class_total {
    char name[RS_NAME_SIZE]; /* as Class.getName() gives it: "java.lang.String", "[B" */
    uint64_t objects;
    uint64_t bytes;
    uint32_t loaders; /* that define a class of this name with live objects */
} rs_class_total;

typedef struct rs_region_class {
    uint32_t class_index; /* into rs_scan.classes */
    uint64_t bytes;
} rs_region_class;

/* The classes that hold most of one region, largest first; bytes is 0 in unused places. */
typedef struct rs_region_classes {
    rs_region_class top[RS_REGION_CLASSES];
} rs_region_classes;

/* A live object that has regions to itself. */
typedef struct rs_humongous {
    uint32_t region; /* its first */
    uint32_t class_index;
    uint64_t bytes;
    uint64_t waste_bytes; /* the unusable rest of its last region */
} rs_humongous;

/* The reference matrix, as one row per target region. Read it with rs_row_open and rs_row_next. */
typedef struct rs_references {
    rs_quality quality;
    int64_t timestamp_ms;
    int64_t reached_bytes; /* what a survey reached; RS_UNKNOWN after a scan */
    uint64_t used_bytes;   /* the used heap at that time */
    uint32_t *row_start;   /* heap.count + 1 offsets into cells; NULL without a matrix */
    size_t reserved_bytes; /* of the one reservation that holds both */
    uint8_t *cells;        /* per non-empty cell two base-128 numbers: gap to the last source, count */
} rs_references;

typedef struct rs_row {
    const uint8_t *next, *end;
    uint32_t from;  /* the source region */
    uint64_t count; /* references from it */
} rs_row;

static inline rs_row rs_row_open(const rs_references *references, uint32_t to) {
    if (!references->row_start)
        return (rs_row){0};
    return (rs_row){.next = references->cells + references->row_start[to],
                    .end = references->cells + references->row_start[to + 1]};
}

static inline uint64_t rs_row_number(rs_row *row) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *row->next++;
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
}

/* Steps to the next source region, in rising order. */
static inline bool rs_row_next(rs_row *row) {
    if (row->next == row->end)
        return false;
    row->from += (uint32_t)rs_row_number(row);
    row->count = rs_row_number(row);
    return true;
}

/* What scans would cost, and what became of those so far. */
typedef struct rs_scan_plan {
    int64_t predicted_pause_ns; /* of a scan on request; RS_UNKNOWN where there can be none */
    uint64_t pause_limit_ns;    /* of an automatic one */
    char reason[256];           /* why the last scan did not start or gave up; empty if it finished */
    char survey_reason[256];    /* why the last survey gave no figures, or is late; else empty */
    uint64_t due_ns;            /* when the next figures should come, on the monotonic clock; 0 for never */
    uint64_t scans;
    uint64_t abandoned;
    uint64_t surveys;
    bool surveying;
} rs_scan_plan;

typedef struct rs_scan {
    uint64_t revision; /* changes with the references, classes, holders, or anything by region */
    rs_references references;
    rs_scan_plan plan;
    rs_holders holders; /* of the last marking that measured them, which may be older than the rest */

    uint64_t number; /* of the last scan or survey that finished; 0 before it, and then the rest is empty */
    rs_quality quality;
    bool requested;
    int64_t timestamp_ms; /* of a survey, the middle of its pass */
    uint64_t time_ns;     /* the same on the monotonic clock */
    uint64_t objects;
    uint64_t live_bytes;
    uint64_t
        most_live_bytes;     /* of those that can be left: no more than have been in use at each look since */
    uint64_t missed_bytes;   /* that a full collection during the survey shows it to have missed; else 0 */
    uint64_t soft_bytes;     /* the part that only soft references keep */
    uint64_t doubtful_bytes; /* the part that only guessed roots keep */
    rs_finalizable finalizable;
    rs_repeated_loaders repeated_loaders;
    uint64_t pause_ns;
    uint64_t duration_ns;
    uint64_t memory_bytes; /* that it took while it ran */
    rs_worker_stats workers[RS_MAX_WORKERS];
    uint32_t worker_count;
    rs_class_total *classes; /* largest first */
    uint32_t class_count;
    rs_region_classes *region_classes; /* heap.count of them */
    int64_t live[RS_MAX_REGIONS];      /* by region; RS_UNKNOWN once its contents have moved */
    rs_humongous *humongous;
    uint32_t humongous_count;
} rs_scan;
