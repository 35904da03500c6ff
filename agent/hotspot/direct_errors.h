/* Sees the OutOfMemoryErrors of memory outside the heap. Java code throws those, so JVMTI has no event for
 * them but the one for all exceptions, which only a debugger can afford. Instead this stands in libjava's
 * call that fills in a new exception's stack trace, where it costs one test of the class. */
#pragma once

#include <jvmti.h>

/* On the failing thread. The innermost own_frames of its stack are those of the error's construction. */
typedef void rs_direct_error_listener(jvmtiEnv *jvmti, JNIEnv *jni, jint own_frames);

/* The listener may still be called just after rs_direct_errors_unwatch. */
void rs_direct_errors_watch(jvmtiEnv *jvmti, JNIEnv *jni, rs_direct_error_listener *listener);
void rs_direct_errors_unwatch(void);
