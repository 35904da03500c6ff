/* What HotSpot records about a thread in native code, and about native methods. */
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

/* The code that a native method is bound to. While it is unbound, that is a stub in libjvm. */
void *rs_native_code(jmethodID id);
