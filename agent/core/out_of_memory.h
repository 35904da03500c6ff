/* The thread that met an OutOfMemoryError, and where. Neither call allocates in the Java heap. */
#pragma once

#include "snapshot/stage.h"

typedef struct rs_failed_thread {
    int64_t timestamp_ms;
    char name[RS_NAME_SIZE];
    jvmtiFrameInfo frames[RS_OUT_OF_MEMORY_DEPTH];
    jint depth, whole_depth;
} rs_failed_thread;

/* On the failing thread. */
void rs_failed_thread_capture(jvmtiEnv *jvmti, JNIEnv *jni, rs_failed_thread *thread);

/* On the agent's thread: names the frames, into the snapshot. */
void rs_failed_thread_record(rs_context *context, const rs_failed_thread *thread);
