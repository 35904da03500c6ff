#include "core/stages.h"

#include "core/heap_alarm.h"
#include "os/clock.h"

#include <stdatomic.h>

static const rs_stage *const STAGES[] = {
    &rs_heap_stage,        &rs_collections_stage, &rs_threads_stage,  &rs_api_stage,  &rs_liveness_stage,
    &rs_history_stage,     &rs_memory_stage,      &rs_sampling_stage, &rs_pins_stage, &rs_natives_stage,
    &rs_allocations_stage, &rs_placement_stage,   &rs_advice_stage};

static const jvmtiEvent EVENTS[] = {JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END,
                                    JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                    JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_NATIVE_METHOD_BIND};

/* Sequentially consistent: either a callback sees the gate shut, or whoever shut it sees the callback. */
static atomic_bool gate_open;
static atomic_uint in_flight;

#define EACH_STAGE(hook, ...)                     \
    for (size_t i = 0; i < RS_COUNT(STAGES); i++) \
        if (STAGES[i]->hook)                      \
    STAGES[i]->hook(__VA_ARGS__)

static bool enter(void) {
    atomic_fetch_add(&in_flight, 1);
    if (atomic_load(&gate_open))
        return true;
    atomic_fetch_sub(&in_flight, 1);
    return false;
}

static void leave(void) {
    atomic_fetch_sub(&in_flight, 1);
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (!enter())
        return;
    EACH_STAGE(thread_start, jvmti, jni, thread);
    leave();
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (!enter())
        return;
    EACH_STAGE(thread_end, jvmti, jni, thread);
    leave();
}

static void JNICALL on_pause_start(jvmtiEnv *jvmti) {
    (void)jvmti;
    if (!enter())
        return;
    EACH_STAGE(pause_start, );
    leave();
}

static void JNICALL on_pause_finish(jvmtiEnv *jvmti) {
    (void)jvmti;
    if (!enter())
        return;
    EACH_STAGE(pause_finish, );
    rs_heap_alarm_check();
    leave();
}

static void JNICALL on_native_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                                   void *address, void **new_address) {
    (void)thread;
    if (!enter())
        return;
    EACH_STAGE(native_bind, jvmti, jni, method, address, new_address);
    leave();
}

static void JNICALL on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object, jclass type,
                                  jlong size) {
    (void)thread;
    if (!enter())
        return;
    EACH_STAGE(allocation, jvmti, jni, object, type, size);
    leave();
}

void rs_stages_callbacks(jvmtiEventCallbacks *callbacks) {
    callbacks->ThreadStart = on_thread_start;
    callbacks->ThreadEnd = on_thread_end;
    callbacks->GarbageCollectionStart = on_pause_start;
    callbacks->GarbageCollectionFinish = on_pause_finish;
    callbacks->NativeMethodBind = on_native_bind;
    callbacks->SampledObjectAlloc = on_allocation;
}

void rs_stages_load(rs_context *context) {
    atomic_store(&gate_open, true);
    EACH_STAGE(load, context);
}

void rs_stages_init(rs_context *context) {
    EACH_STAGE(init, context);
}

void rs_stages_start(rs_context *context) {
    EACH_STAGE(start, context);
}

void rs_stages_configure(rs_context *context) {
    EACH_STAGE(configure, context);
}

void rs_stages_refresh(rs_context *context) {
    EACH_STAGE(refresh, context);
}

void rs_stages_digest(rs_context *context) {
    EACH_STAGE(digest, context);
}

static void shut_gate(void) {
    atomic_store(&gate_open, false);
    while (atomic_load(&in_flight))
        rs_sleep(RS_MS / 10);
}

static void disable_events(jvmtiEnv *jvmti) {
    for (size_t i = 0; i < RS_COUNT(EVENTS); i++)
        (void)(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, EVENTS[i], NULL);
}

void rs_stages_stop(rs_context *context) {
    shut_gate();
    for (size_t i = RS_COUNT(STAGES); i-- > 0;)
        if (STAGES[i]->stop)
            STAGES[i]->stop(context);
    if (!context->exiting)
        disable_events(context->jvmti);
}

void rs_stages_abandon(rs_context *context) {
    shut_gate();
    for (size_t i = RS_COUNT(STAGES); i-- > 0;)
        if (STAGES[i]->stop && (STAGES[i]->load || STAGES[i]->init))
            STAGES[i]->stop(context);
    disable_events(context->jvmti);
}
