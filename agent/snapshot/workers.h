/* What each worker of a scan did. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_WORKERS 32

/* Waiting for a packet that came, for the others to finish, and for a lock or the start. */
typedef enum rs_stall {
    RS_STALL_WORK,
    RS_STALL_COMPLETION,
    RS_STALL_SYNCHRONISATION,
    RS_STALL_KINDS
} rs_stall;

/* Into the worker's own queue, into the shared one, and by the JVM's thread while it reports roots. */
typedef enum rs_push { RS_PUSH_LOCAL, RS_PUSH_SHARED, RS_PUSH_OUTSIDE, RS_PUSH_KINDS } rs_push;

/* From its own queue, the shared one, the worker that it last took from, and any other. */
typedef enum rs_pop { RS_POP_LOCAL, RS_POP_HELP, RS_POP_STEAL, RS_POP_SEARCH, RS_POP_KINDS } rs_pop;

typedef struct rs_pop_counts {
    uint64_t attempts, successes;
    uint64_t lost;         /* a race or a lock */
    uint64_t empty;        /* for certain */
    uint64_t looked_empty; /* by a glance that another worker may have outrun */
} rs_pop_counts;

typedef struct rs_worker_stats {
    uint64_t objects;
    uint64_t acquired, released, exchanged; /* packets */
    uint64_t arrays_split;
    uint64_t migrations;
    struct {
        uint64_t count, ns;
    } stalls[RS_STALL_KINDS];
    struct {
        uint64_t attempts, successes;
    } pushes[RS_PUSH_KINDS];
    rs_pop_counts pops[RS_POP_KINDS];
} rs_worker_stats;
