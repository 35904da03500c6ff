#include "core/out_of_memory.h"

#include "hotspot/java_frames.h"
#include "hotspot/java_thread.h"
#include "os/clock.h"

#include <string.h>

void rs_failed_thread_capture(jvmtiEnv *jvmti, JNIEnv *jni, rs_failed_thread *thread) {
    *thread = (rs_failed_thread){.timestamp_ms = rs_wall_ms()};
    jthread self = NULL;
    if ((*jvmti)->GetCurrentThread(jvmti, &self) == JVMTI_ERROR_NONE && self &&
        rs_java_thread_open(jvmti, jni))
        rs_java_thread_name(jni, self, thread->name, sizeof thread->name);
    if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, RS_OUT_OF_MEMORY_DEPTH, thread->frames, &thread->depth) !=
        JVMTI_ERROR_NONE)
        thread->depth = 0;
    (void)(*jvmti)->GetFrameCount(jvmti, NULL, &thread->whole_depth);
}

void rs_failed_thread_record(rs_context *context, const rs_failed_thread *thread) {
    rs_out_of_memory *error = &context->snapshot->out_of_memory;
    error->timestamp_ms = thread->timestamp_ms;
    memcpy(error->thread, thread->name, sizeof error->thread);
    error->depth = (uint32_t)thread->depth;
    error->omitted_frames =
        thread->whole_depth > thread->depth ? (uint32_t)(thread->whole_depth - thread->depth) : 0;
    for (uint32_t i = 0; i < error->depth; i++)
        rs_frame_name(context->jvmti, context->jni, &thread->frames[i], error->stack[i],
                      sizeof error->stack[i]);
}
