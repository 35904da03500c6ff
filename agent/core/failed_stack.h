/* The stack of a thread that has met an OutOfMemoryError. */
#pragma once

#include "snapshot/out_of_memory.h"

#include <jvmti.h>

/* Names the calling thread's frames, less the innermost `skipped`, into an error whose stack is empty. It
 * allocates nothing in the Java heap. */
void rs_failed_stack_capture(jvmtiEnv *jvmti, JNIEnv *jni, jint skipped, rs_out_of_memory *error);
