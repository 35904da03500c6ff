/* The stack of a thread that has met an OutOfMemoryError. */
#pragma once

#include "snapshot/out_of_memory.h"

#include <jvmti.h>

/* Names the calling thread's frames, less the innermost `skipped`, into an error whose stack is empty. It
 * allocates nothing in the Java heap. */
void rs_failed_stack_capture(jvmtiEnv *jvmti, JNIEnv *jni, jint skipped, rs_out_of_memory *error);

/* Whether any frame is outside the JDK. */
bool rs_failed_stack_has_caller(const rs_out_of_memory *error);
/* Whether the thread was in its handler of uncaught exceptions. */
bool rs_failed_stack_is_handlers(const rs_out_of_memory *error);
