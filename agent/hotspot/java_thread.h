/* What a java.lang.Thread says about itself. These are plain field reads: no safepoint and no Java code. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Finds the fields. False if this JVM keeps them elsewhere; then pass no thread to the rest. */
bool rs_java_thread_open(jvmtiEnv *jvmti, JNIEnv *jni);

/* The JVM's JavaThread behind the caller's own JNIEnv, and its kernel id; 0 if they cannot be told.
 * Plain reads, and safe in a JNI hook at any time. */
uintptr_t rs_java_thread_of(const JNIEnv *jni);
int32_t rs_java_thread_own_tid(const JNIEnv *jni);

/* The JavaThread behind a java.lang.Thread; 0 once it has ended. The JVM may free it at any time. */
uintptr_t rs_java_thread_behind(JNIEnv *jni, jobject thread);

/* The kernel's id of a running platform thread; 0 if it has ended, or its id cannot be told. */
int32_t rs_java_thread_tid(JNIEnv *jni, jobject thread);

/* The same from a JavaThread, which may have been freed: then the answer is 0, or nonsense. */
int32_t rs_java_thread_tid_at(uintptr_t native);

bool rs_java_thread_alive(JNIEnv *jni, jobject thread);

/* Whether it is one of the platform threads that run virtual ones. */
bool rs_java_thread_is_carrier(jvmtiEnv *jvmti, JNIEnv *jni, jobject thread);

/* Writes the current name in UTF-8, shortened if it does not fit. */
void rs_java_thread_name(JNIEnv *jni, jobject thread, char *name, size_t size);
