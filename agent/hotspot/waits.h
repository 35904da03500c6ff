/* Signs that a collection is wanted and cannot start. The JVM does not export the fact itself. */
#pragma once

#include <jni.h>
#include <stdbool.h>

void rs_waits_open(void);

/* From JDK 25 on, a thread that wants a Serial or Parallel collection holds a lock while it waits for
 * critical sections to end. Always false on a JVM that does not list its locks. One plain read. */
bool rs_collection_waits(void);

/* Whether a thread is inside the JVM where Java code allocates, or calls Runtime.gc. It is read while it
 * runs, so only a repeated answer means much. Only for the agent's thread, once rs_native_frame_open has
 * succeeded. */
bool rs_thread_may_wait_for_memory(JNIEnv *jni, jobject thread);
