/* The bytes that could be saved, as of the last survey that measured them. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_WASTE 40

typedef enum rs_waste_kind {
    RS_DUPLICATE_STRINGS,
    RS_EMPTY_COLLECTIONS,
    RS_SPARE_CAPACITY,
    RS_WASTE_KINDS
} rs_waste_kind;

typedef struct rs_waste_row {
    rs_waste_kind kind;
    uint64_t bytes;       /* that the cure frees */
    uint64_t error_bytes; /* two standard errors, where the distinct strings were sampled */
    uint64_t objects;
    char field[RS_NAME_SIZE]; /* the nearest outside the JDK, if there is one */
    char via[RS_NAME_SIZE];   /* a nearer one of the JDK's, outside its collections; else empty */
    char cure[RS_NAME_SIZE];
} rs_waste_row;

typedef struct rs_waste_figures {
    int64_t timestamp_ms;
    rs_quality quality;
    uint64_t live_bytes;
    uint64_t bytes;              /* of all rows, those too that are not listed */
    int64_t deduplication_bytes; /* that -XX:+UseStringDeduplication alone frees; RS_UNKNOWN if it cannot */
    bool partial;                /* there were more fields than it could tell apart */
    uint32_t count;
    rs_waste_row list[RS_MAX_WASTE]; /* largest first */
} rs_waste_figures;

typedef struct rs_waste {
    uint64_t number;     /* of the figures; 0 before any */
    bool measuring;      /* or waiting for another survey to end */
    bool asked;          /* for, by somebody who is waiting */
    const char *failure; /* of the last attempt: a literal, or NULL */
    uint64_t tried_ns;   /* when that ended; 0 before one */
    uint64_t cpu_ns;     /* that it took */
    rs_waste_figures figures;
} rs_waste;
