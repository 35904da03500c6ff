/* Feeds the registry from the JVM's thread events, and follows renames. */
#include "hotspot/heap.h"
#include "hotspot/java_thread.h"
#include "os/cpu_timer.h"
#include "snapshot/stage.h"
#include "threads/near_names.h"
#include "threads/registry.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The idle threads whose names are read again in one go. */
#define NAMES_PER_TURN 256

/* The event hooks load these. The store of following publishes the fields that rs_java_thread_open found. */
static _Atomic bool following;
static _Atomic int32_t agent_tid;
static char pattern[RS_PATTERN_SIZE];

static void drop_handle(void *handle, void *argument) {
    JNIEnv *jni = argument;
    if (handle && jni)
        (*jni)->DeleteGlobalRef(jni, handle);
}

static bool look_at(void *handle, char name[RS_NAME_SIZE], void *argument) {
    rs_java_thread_name(argument, handle, name, RS_NAME_SIZE);
    /* A thread that was found just as it ended sends no event. */
    return rs_java_thread_alive(argument, handle);
}

static void visit(JNIEnv *jni, uint32_t others) {
    rs_registry_visit(&(rs_visitor){look_at, drop_handle, jni}, others);
}

/* While ThreadEnd is enabled, the JVM makes and frees a record for every virtual thread too, which can make
 * them half again as slow. So from the first carrier on, ended threads are found by looking. */
static void spare_virtual_threads(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (!rs_registry_ends_unreported() && rs_java_thread_is_carrier(jvmti, jni, thread)) {
        rs_registry_expect_no_ends();
        (void)(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_THREAD_END, NULL);
    }
}

static void add(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, int32_t tid, bool starting) {
    spare_virtual_threads(jvmti, jni, thread);
    jobject handle = tid && tid != agent_tid ? (*jni)->NewGlobalRef(jni, thread) : NULL;
    if (!handle)
        return;
    bool prompt = !starting || rs_registry_needs_names() || rs_registry_ends_unreported();
    char name[RS_NAME_SIZE];
    if (prompt)
        rs_java_thread_name(jni, thread, name, sizeof name);
    drop_handle(rs_registry_add(tid, handle, prompt ? name : NULL, starting), jni);
}

/* The JVM knows it already, which saves every new thread two system calls. */
static int32_t own_tid(const JNIEnv *jni) {
    int32_t tid = rs_java_thread_own_tid(jni);
    return tid ? tid : rs_own_tid();
}

static void thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (following)
        add(jvmti, jni, thread, own_tid(jni), true);
}

static void thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)thread;
    if (following)
        drop_handle(rs_registry_remove(own_tid(jni)), jni);
}

static bool enable(jvmtiEnv *jvmti, jvmtiEvent event) {
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE;
}

static void init(rs_context *context) {
    following =
        rs_java_thread_open(context->jvmti, context->jni) && rs_registry_open(context->options->threads) &&
        enable(context->jvmti, JVMTI_EVENT_THREAD_END) && enable(context->jvmti, JVMTI_EVENT_THREAD_START);
}

static void add_running_threads(jvmtiEnv *jvmti, JNIEnv *jni) {
    jint count = 0;
    jthread *threads = NULL;
    if ((*jvmti)->GetAllThreads(jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return;
    /* The references exist already, but -Xcheck:jni counts them against the frame's capacity. */
    if ((*jni)->EnsureLocalCapacity(jni, count + 16) != JNI_OK)
        (*jni)->ExceptionClear(jni);
    for (jint i = 0; i < count; i++) {
        add(jvmti, jni, threads[i], rs_java_thread_tid(jni, threads[i]), false);
        (*jni)->DeleteLocalRef(jni, threads[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
}

static void start(rs_context *context) {
    rs_feature_set(&context->snapshot->features, RS_FEATURE_THREADS,
                   following ? NULL : "this JVM's threads cannot be followed");
    context->snapshot->threads.pattern = pattern;
    if (!following)
        return;
    agent_tid = rs_own_tid();
    drop_handle(rs_registry_remove(agent_tid), context->jni);
    add_running_threads(context->jvmti, context->jni);
}

static void configure(rs_context *context) {
    memcpy(pattern, context->options->threads, sizeof pattern);
    if (!following)
        return;
    visit(context->jni, UINT32_MAX);
    rs_registry_select(pattern);
}

static void refresh(rs_context *context) {
    /* A JNI call would hold the loop until the pause is over. */
    if (following && rs_heap_pause_count() % 2 == 0)
        visit(context->jni, rs_registry_needs_names() ? NAMES_PER_TURN : 0);
}

static void digest(rs_context *context) {
    if (!following)
        return;
    visit(context->jni, rs_registry_ends_unreported() ? UINT32_MAX : NAMES_PER_TURN);

    rs_threads *threads = &context->snapshot->threads;
    uint64_t revision = threads->revision;
    bool listed = rs_registry_list(threads);
    rs_feature_set(&context->snapshot->features, RS_FEATURE_THREADS,
                   listed ? NULL : "there is no memory for the list of threads");
    if (threads->revision != revision && pattern[0] && !threads->matched)
        rs_find_near_names(threads);
}

static void stop(rs_context *context) {
    following = false;
    agent_tid = 0;
    if (context->exiting)
        return;
    rs_registry_close(drop_handle, context->jni);
    rs_threads *threads = &context->snapshot->threads;
    free(threads->list);
    *threads = (rs_threads){.revision = threads->revision + 1};
}

const rs_stage rs_threads_stage = {.init = init,
                                   .start = start,
                                   .configure = configure,
                                   .refresh = refresh,
                                   .digest = digest,
                                   .stop = stop,
                                   .thread_start = thread_start,
                                   .thread_end = thread_end};
