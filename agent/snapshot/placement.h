/* Where memory and threads are, where they should be, and what has been done about it. */
#pragma once

#include "snapshot/heap.h"
#include "snapshot/topology.h"

/* In the order in which they win ties. */
typedef enum rs_policy {
    RS_POLICY_LOCAL,
    RS_POLICY_INTERLEAVE,
    RS_POLICY_HOTTEST,
    RS_POLICY_DOMINATE,
    RS_POLICY_OVERLOAD,
    RS_POLICY_CROWD,
    RS_POLICY_COUNT
} rs_policy;

/* A plan gives each region a node's index, or one of these. */
enum { RS_SPREAD = RS_NO_PLACE - 1, RS_STAY = RS_NO_PLACE };

/* Under this many samples, a region's or a thread's verdict is noise. */
#define RS_FIRM_SAMPLES 30

/* The home × region table. Young regions are left out: they are emptied before a move could pay. */
typedef struct rs_demand {
    const rs_topology *topology;
    const rs_heap *heap;
    uint32_t *samples; /* per region, one count for each node whose CPUs took them */
    uint32_t *totals;  /* per region */
    uint64_t total;
    const uint8_t *pages; /* per region, how many of the pages that were asked about lie on each node */
    const uint8_t *lean;  /* per region, the home that references suggest, or RS_STAY */
} rs_demand;

typedef struct rs_score {
    double cost;          /* per sample; 1 if all are local, the load is even and nothing has to move */
    double remote_share;  /* of the samples, those served by another node than their CPU's home */
    double busiest_share; /* of the samples, those served by the busiest node */
    uint32_t moves;       /* regions */
} rs_score;

/* Threads that share data, and the domain that they should run in. */
typedef struct rs_group {
    uint32_t first; /* into rs_grouping.members */
    uint32_t count;
    uint64_t samples;
    int32_t leader_tid; /* the lowest */
    bool whole_pool;    /* they are all the sampled threads of one pool, and no others */
    uint8_t domain;     /* RS_NO_PLACE if they fit none */
} rs_group;

typedef struct rs_grouping {
    rs_group *groups; /* busiest first */
    uint32_t count;
    uint32_t *members;   /* indices into rs_threads.list */
    uint64_t samples;    /* that the shares below are of */
    double before;       /* the share of samples that cross domains as the threads run now */
    double after;        /* and with each group in its domain */
    bool memory_follows; /* both assume that each region lies where it is used most */
} rs_grouping;

typedef struct rs_applied {
    uint64_t rounds;       /* times that a plan was taken up */
    uint64_t pages_placed; /* found on their advised node after a move */
    uint64_t pages_failed; /* found elsewhere, or refused */
    uint32_t regions_pending;
    uint32_t regions_bound;
    uint32_t threads_bound;
    uint64_t threads_failed;
} rs_applied;

typedef struct rs_placement {
    const rs_topology *topology; /* NULL if it could not be read; then the rest is empty */
    char problem[256];           /* and this says why */
    uint64_t window_ns;          /* window=, over which a plan is judged */
    double busy_cpus;            /* the JVM's CPU time per second, at its recent peak */

    rs_demand demand; /* of the window */
    bool pages_known; /* the kernel answers where pages are */
    bool interleaved; /* the process was started with its memory interleaved */
    bool has_libnuma; /* the JVM has loaded it; looked up only where there are several homes */

    uint64_t scored_samples;  /* that the scores come from; 0 while there are none */
    double scored_firm_share; /* of the samples behind the scored plans, those in well-sampled regions */
    rs_score scores[RS_POLICY_COUNT];
    bool automatic;
    rs_policy policy;
    const uint8_t *plan; /* the policy's, for the window */
    double plan_gain;    /* the share of the window's cost that it would save */
    rs_grouping grouping;

    bool moving_memory;
    bool moving_threads;
    rs_applied applied;
} rs_placement;
