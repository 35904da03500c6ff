/* Takes the JVM's allocation samples into a table. Only one agent in a JVM can, so the capability is held
 * only from open to close. The distance between samples follows the rate of allocation, so that their cost
 * does not. The two event hooks run on the JVM's threads, and the rest on the agent's. */
#pragma once

#include "allocations/site_table.h"

typedef struct rs_sampling_plan {
    double samples_per_s;         /* fewer are taken if these would cost too much */
    int64_t expected_bytes_per_s; /* or RS_UNKNOWN */
    uint64_t humongous_bytes;     /* an object over this size is humongous; 0 if none is */
    uint64_t most_followed_bytes; /* the sum of the sizes of the objects that are followed in one period */
} rs_sampling_plan;

/* Starts with an empty table, whether it is open or not. Returns NULL, or why it cannot. */
const char *rs_allocation_sampler_open(jvmtiEnv *jvmti, JNIEnv *jni, const rs_sampling_plan *plan);
/* The table stays until it is discarded, and can still be swept and read. */
void rs_allocation_sampler_close(jvmtiEnv *jvmti);
void rs_allocation_sampler_discard(JNIEnv *jni);

/* Call it now and then: it samples more closely where too few samples come. */
void rs_allocation_sampler_adapt(jvmtiEnv *jvmti);
/* Call it each second: a JVM that keeps more CPUs busy can afford more samples. */
void rs_allocation_sampler_weigh_load(void);

/* These are the table's, under its lock. A sweep returns whether an object has gone. */
void rs_allocation_sampler_turn(JNIEnv *jni);
bool rs_allocation_sampler_sweep(JNIEnv *jni);
uint32_t rs_allocation_sampler_largest(rs_site sites[RS_MAX_ALLOCATION_SITES], rs_site_sums *all);
/* The samples that are followed; none without a table. Their places and sites last until the next sweep or
 * turn. The bytes of one include its share of the site's samples that are not followed. */
uint32_t rs_allocation_sampler_followed_count(void);
rs_followed_sample rs_allocation_sampler_followed(uint32_t place, const rs_site_key **site);
/* For a frame of one of those sites. The text lasts until the next turn, opening or discard. */
const char *rs_allocation_sampler_frame_name(const jvmtiFrameInfo *frame);

void rs_allocation_sampler_thread_start(void);
void rs_allocation_sampler_take(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, jclass type, jlong size);
