/* The JVM's own counter memory: the file hsperfdata_USER/PID. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The JVM fixes the size of this memory before it lays out its heap, so the number of regions is a forecast
 * from its flags. It errs upwards. */
uint32_t rs_perf_memory_expected_regions(jvmtiEnv *jvmti);

/* Asks for this much more than the default, unless the user chose a size or the disk is short of room. Only
 * meaningful in Agent_OnLoad. */
void rs_perf_memory_enlarge(size_t bytes);

/* Why no other process could read a counter there, or NULL. */
const char *rs_perf_memory_obstacle(void);

/* Whether the JVM has the names under sun.gc.shenandoah.regions in use. */
bool rs_perf_memory_has_region_counters(void);

/* The value of one of the JVM's own counters, shared or not, or NULL. The address lasts as long as the JVM.
 */
const volatile void *rs_perf_memory_find(const char *name);

/* Has the JVM make a long, or a string if there is a capacity, and returns the address of its value, which
 * lasts as long as the JVM. NULL on failure, or if it would leave the JVM too little room for its own. */
void *rs_perf_memory_add(JNIEnv *jni, const char *name, size_t capacity);
