/* A marking of this JVM's heap: the marker, with the description and the roots that it is handed. Scans and
 * surveys each run one, and give it to a sink when a pass has ended. */
#pragma once

#include "hotspot/roots.h"
#include "hotspot/thread_pools.h"
#include "mark/candidates.h"

typedef struct rs_marking {
    rs_heap_description heap;
    rs_thread_pools pools;
    rs_root_query query;
    rs_edges reported; /* the JVM's report of roots, kept for the second pass */

    /* What the sink is to know of the pass. */
    const rs_candidates *candidates;
    uint32_t epochs[RS_MAX_REGIONS]; /* in which the figures of each region hold */
    int64_t timestamp_ms;            /* for a survey, the middle of the pass */
    uint64_t time_ns;                /* the same on the monotonic clock */
    uint64_t others_bytes;           /* that the agent held before */
    rs_quality quality;

    rs_mark mark;
} rs_marking;

/* Each returns false if memory has run out. A survey calls them on its own thread. */
typedef struct rs_marking_sink {
    bool (*take_counts)(const rs_marking *marking);
    bool (*take_holders)(const rs_marking *marking);
} rs_marking_sink;

/* Opens a zeroed one on the agent's thread, whose local frame then holds the classes. The plan's roots are
 * filled in. Returns NULL, or why it cannot; close it either way. */
const char *rs_marking_open(jvmtiEnv *jvmti, JNIEnv *jni, rs_marking *marking, rs_mark_plan plan);
void rs_marking_close(rs_marking *marking);

/* Why a marking that has ended so has no result; NULL for one that is running. */
const char *rs_ending_text(rs_ending ending);

/* A root visitor for the JVM's own report, whose argument is the marking. */
bool rs_marking_take_reported(const rs_root *root, void *marking);
