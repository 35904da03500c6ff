/* The calling thread's allocation buffer. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* Finds the fields. Call it after rs_java_thread_open, and before the other. */
void rs_tlab_open(void);

/* If the buffer holds nothing but the object of this size that was just allocated, the size that such a
 * buffer has; otherwise, or if it cannot be told, 0. */
uint64_t rs_tlab_begun_by(const JNIEnv *jni, uint64_t object_bytes);
