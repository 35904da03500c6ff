/* Completes the layout through JNI, from classes and objects whose answer is known, and proves it on them. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns NULL, or why objects cannot be read. */
const char *rs_layout_open(JNIEnv *jni);

/* The JVM's class behind a java.lang.Class, or 0. For the calling thread's own local reference. */
uintptr_t rs_klass_of(JNIEnv *jni, jclass mirror);

/* The same for several, mostly with one system call. False if the collector kept moving them. */
#define RS_KLASSES_AT_ONCE 256
bool rs_klasses_of(JNIEnv *jni, const jclass *mirrors, size_t count, uintptr_t *found);
