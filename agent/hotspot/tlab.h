/* What the calling thread's allocation buffer tells about an allocation sample. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* Finds the fields, on a release whose samples need them. Call it after rs_java_thread_open. */
void rs_tlab_open(int release);

/* Whether the allocation sample that the thread is taking stands for nothing. Before JDK 25 the JVM counts
 * parts of a buffer that were never used, whenever an object goes outside it or a collection ends it. The
 * samples that this adds fall on the first object of the next buffer. Where that is a very small part of the
 * buffer, next to no true sample does. */
bool rs_tlab_sample_is_spurious(const JNIEnv *jni, uint64_t object_bytes);
