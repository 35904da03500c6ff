#include "pins/stalls.h"

#include "hotspot/java_thread.h"
#include "hotspot/waits.h"
#include "jni/listing.h"

#include <string.h>

/* Some of the JVM's own threads idle inside it, but always under a native method of theirs. */
static bool asked_for_memory(jvmtiEnv *jvmti, jthread thread) {
    jmethodID method = NULL;
    jlocation location = 0;
    char *name = NULL;
    if ((*jvmti)->GetFrameLocation(jvmti, thread, 0, &method, &location) != JVMTI_ERROR_NONE)
        return false;
    if (location >= 0)
        return true;
    if ((*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool asked = strcmp(name, "gc") == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return asked;
}

/* To Java, a thread that waits for a collection is still runnable. */
static void look_at(jobject thread, void *argument) {
    rs_context *context = argument;
    rs_pins *pins = &context->snapshot->pins;
    jint state = 0;
    if ((*context->jvmti)->GetThreadState(context->jvmti, thread, &state) != JVMTI_ERROR_NONE ||
        (state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_SUSPENDED |
                  JVMTI_THREAD_STATE_IN_NATIVE)) != JVMTI_THREAD_STATE_RUNNABLE)
        return;
    if (!rs_thread_inside_vm(context->jni, thread) || !asked_for_memory(context->jvmti, thread))
        return;
    if (pins->stalled_count++ == 0)
        rs_java_thread_name(context->jni, thread, pins->stalled_thread, sizeof pins->stalled_thread);
}

void rs_find_stalled_threads(rs_context *context) {
    context->snapshot->pins.stalled_count = 0;
    rs_each_thread(context->jvmti, context->jni, look_at, context);
}
