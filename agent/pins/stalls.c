#include "pins/stalls.h"

#include "hotspot/java_thread.h"
#include "hotspot/waits.h"
#include "jni/listing.h"

/* To Java, a thread that waits for a collection is still runnable. */
static void look_at(jobject thread, void *argument) {
    rs_context *context = argument;
    rs_pins *pins = &context->snapshot->pins;
    jint state = 0;
    if (!rs_thread_may_wait_for_memory(context->jni, thread) ||
        (*context->jvmti)->GetThreadState(context->jvmti, thread, &state) != JVMTI_ERROR_NONE ||
        (state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_SUSPENDED |
                  JVMTI_THREAD_STATE_IN_NATIVE)) != JVMTI_THREAD_STATE_RUNNABLE)
        return;
    if (pins->stalled_count++ == 0)
        rs_java_thread_name(context->jni, thread, pins->stalled_thread, sizeof pins->stalled_thread);
}

void rs_find_stalled_threads(rs_context *context) {
    context->snapshot->pins.stalled_count = 0;
    rs_each_thread(context->jvmti, context->jni, look_at, context);
}
