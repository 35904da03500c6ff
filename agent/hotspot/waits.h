/* Signs that a collection is wanted and cannot start. The JVM does not export the fact itself. */
#pragma once

#include <jni.h>
#include <stdbool.h>

void rs_waits_open(void);

/* A thread that asks for a collection holds the heap lock while it waits for critical sections to end.
 * Always false before JDK 24, which is the first to list its locks. One plain read. */
bool rs_heap_lock_held(void);

/* Whether a thread is inside the JVM, and not in Java or native code. */
bool rs_thread_inside_vm(JNIEnv *jni, jobject thread);
