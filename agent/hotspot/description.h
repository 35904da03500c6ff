/* Describes this JVM's heap and classes to the marker. */
#pragma once

#include "mark/description.h"

#include <jvmti.h>

/* For the agent's thread, once the layout and the roots are open. The caller's local frame then holds the
 * classes, so that none is unloaded before it is popped, and has room for a reference to each thread besides.
 * Returns NULL, or why it cannot; free the description either way. */
const char *rs_description_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_heap_description *heap);

/* On any thread. */
void rs_description_free(rs_heap_description *heap);
