/* What HotSpot records about a thread in native code, and about native methods. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if this JVM is laid out otherwise; then call nothing else. */
bool rs_native_frame_open(jvmtiEnv *jvmti, JNIEnv *jni);

/* The JVM's own JavaThread of a java.lang.Thread; 0 if it has ended. It may be freed at any moment. */
uintptr_t rs_native_thread(JNIEnv *jni, jobject thread);

/* These two describe the calling thread with a few plain reads, so they are safe in a critical section. */
int32_t rs_native_tid(JNIEnv *jni);
/* A value that stands for the native method in progress; 0 on a thread with no Java frame. */
uintptr_t rs_native_frame(JNIEnv *jni);

/* Writes "pkg.Class.method" for such a value. Only for the agent's thread. */
bool rs_native_frame_name(uintptr_t frame, char *name, size_t size);

/* The code that a native method is bound to. While it is unbound, that is a stub in libjvm. */
void *rs_native_code(jmethodID method);
