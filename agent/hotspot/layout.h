/* Reads from the JVM how it lays out objects and classes. */
#pragma once

#include "mark/layout.h"

#include <jni.h>

/* Valid once rs_layout_open has succeeded. */
extern rs_layout rs_heap_layout;

/* Reads the layout, and proves it on known objects. Returns NULL, or why objects cannot be read. */
const char *rs_layout_open(JNIEnv *jni);
bool rs_layout_is_open(void);

/* False unless a class is at this address. It uses safe reads. */
bool rs_shape_read(uintptr_t klass, rs_shape *shape);

/* The JVM's class behind a java.lang.Class, or 0. For the calling thread's own local reference. */
uintptr_t rs_klass_of(JNIEnv *jni, jclass mirror);

/* The same for several, with one system call. False if the collector kept moving them. */
#define RS_KLASSES_AT_ONCE 256
bool rs_klasses_of(JNIEnv *jni, const jclass *mirrors, size_t count, uintptr_t *found);

/* The JVM's class for java.lang.Class itself. */
uintptr_t rs_mirror_class_klass(void);

rs_chunk rs_chunk_read(const rs_layout *layout, const char *object);
