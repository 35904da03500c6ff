/* Which Java code starts threads. JVMTI tells only the new thread of its start, and rebinding Thread.start0
 * makes the JVM print a warning. So for a while libjvm's calls of pthread_create pass through here, where the
 * starting thread reads its own frames. For the agent's thread. */
#pragma once

#include "snapshot/memory.h"

#include <jni.h>

typedef struct rs_thread_start {
    int32_t tid; /* of the new thread; nonsense if that has ended */
    uint32_t depth;
    uintptr_t methods[RS_STARTER_DEPTH]; /* innermost first */
} rs_thread_start;

/* Begins or ends watching. Where libjvm's call cannot be found, no start is ever seen. */
void rs_thread_starts_watch(JavaVM *vm, bool wanted);

/* Visits the first few starts since the last call. */
void rs_thread_starts_take(void (*visitor)(const rs_thread_start *start, void *argument), void *argument);
