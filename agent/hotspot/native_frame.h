/* What HotSpot records about a thread that has left Java code. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if this JVM is laid out otherwise; then call nothing else. */
bool rs_native_frame_open(jvmtiEnv *jvmti, JNIEnv *jni);

/* A value that stands for the native method in progress on the calling thread; 0 if it has no Java frame.
 * A few plain reads, so it is safe in a critical section. */
uintptr_t rs_native_frame(JNIEnv *jni);

/* Writes "pkg.Class.method" for such a value. Only for the agent's thread. */
bool rs_native_frame_name(uintptr_t frame, char *name, size_t size);

/* The Method from which another thread left Java code; 0 if it left through one of the JVM's stubs, as it
 * does to allocate. False if it has no Java frame, or that cannot be read. Only for the agent's thread. */
bool rs_last_java_method(uintptr_t java_thread, uintptr_t *method);

/* Under -Xcheck:jni a critical section gets a guarded copy of an array, and still pins the original. */
bool rs_critical_arrays_are_copied(void);
