/* Names for what JVMTI reports of a stack. Each call cuts its text to fit. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

/* As Class.getName() gives it. */
bool rs_java_class_name(jvmtiEnv *jvmti, jclass type, char *name, size_t size);

/* "com.shop.Login.derive:12", without the line where there is none. Only for a frame that is on the calling
 * thread's stack: once it has returned, its jmethodID may dangle, and crash the JVM (JDK-8313816). */
void rs_frame_name(jvmtiEnv *jvmti, JNIEnv *jni, const jvmtiFrameInfo *frame, char *name, size_t size);
