/* Gives the Java API the thread filter. A virtual thread keeps its choice in its JVMTI storage, and lends it
 * to whichever carrier it is on. */
#include "hotspot/java_thread.h"
#include "hotspot/mounts.h"
#include "jni/api.h"
#include "os/clock.h"
#include "snapshot/stage.h"
#include "threads/selection.h"

/* The JVM shows an attached library to Java only after the attach is over, so a class that was loaded in
 * between needs a second search. */
#define SECOND_SEARCH_NS RS_SECOND

/* Java's threads load these. The store of running publishes environment; the flags publish nothing else. */
static jvmtiEnv *_Atomic environment;
static _Atomic bool running;
static _Atomic bool virtual_threads_choose; /* some virtual thread has, at any time */
static _Atomic bool mounts_followed, mounts_refused;
static bool started_before;
static uint64_t second_search_ns;

static bool is_running(void) {
    return running;
}

static _Atomic uint8_t *choice_of(JNIEnv *jni, jthread thread) {
    int32_t tid = running ? rs_java_thread_tid(jni, thread) : 0;
    return tid ? rs_thread_enlist(tid) : NULL;
}

static bool is_selected(JNIEnv *jni, jthread thread) {
    int32_t tid = running ? rs_java_thread_tid(jni, thread) : 0;
    return tid && rs_thread_selected(tid);
}

static uint8_t stored_choice(jvmtiEnv *jvmti, jthread thread) {
    void *stored = NULL;
    (*jvmti)->GetThreadLocalStorage(jvmti, thread, &stored);
    return stored ? (uint8_t)(uintptr_t)stored : RS_CHOICE_BY_NAME;
}

static void lend(const JNIEnv *jni, uint8_t choice) {
    int32_t tid = rs_java_thread_own_tid(jni);
    uint8_t present = rs_filter_get(&rs_chosen_threads, tid);
    if (!running || present == choice || (!present && choice == RS_CHOICE_BY_NAME))
        return;
    if (!present)
        rs_thread_enlist(tid);
    rs_filter_put(&rs_chosen_threads, tid, choice);
}

static void JNICALL mounted(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    lend(jni, stored_choice(jvmti, thread));
}

static void JNICALL unmounting(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)thread;
    lend(jni, RS_CHOICE_BY_NAME);
}

/* Several threads may get here at once; each returns only when the events are on. */
static void follow_mounts(void) {
    if (mounts_followed || mounts_refused || !running)
        return;
    if (rs_mounts_follow(environment, mounted, unmounting))
        mounts_followed = true;
    else
        mounts_refused = true;
}

static uint8_t choose_virtual(JNIEnv *jni, uint8_t choice) {
    jvmtiEnv *jvmti = environment;
    if (!virtual_threads_choose)
        virtual_threads_choose = true;
    follow_mounts();
    uint8_t before = stored_choice(jvmti, NULL);
    (*jvmti)->SetThreadLocalStorage(jvmti, NULL, (void *)(uintptr_t)choice);
    if (mounts_followed)
        lend(jni, choice);
    return before;
}

static void init(rs_context *context) {
    static const rs_api_callbacks callbacks = {is_running, choice_of, choose_virtual, is_selected};
    if (!rs_java_thread_open(context->jvmti, context->jni))
        return;
    environment = context->jvmti;
    running = true;
    rs_api_offer(&callbacks);
}

static void start(rs_context *context) {
    if (!running)
        return;
    if (virtual_threads_choose)
        follow_mounts();
    /* At start-up only a -javaagent can have used the API before init. */
    if (context->late || started_before || rs_api_asked_early())
        rs_api_connect(context->jvmti, context->jni);
    second_search_ns = context->late && !started_before ? rs_now_ns() + SECOND_SEARCH_NS : 0;
    started_before = true;
}

static void digest(rs_context *context) {
    if (running && second_search_ns && context->snapshot->now_ns >= second_search_ns) {
        second_search_ns = 0;
        rs_api_connect(context->jvmti, context->jni);
    }
    rs_feature_set(&context->snapshot->features, RS_FEATURE_API,
                   !running         ? "this JVM's threads cannot be followed"
                   : mounts_refused ? "this JVM does not report where virtual threads run"
                                    : NULL);
}

static void stop(rs_context *context) {
    running = false;
    if (atomic_exchange(&mounts_followed, false) && !context->exiting)
        rs_mounts_unfollow(context->jvmti);
}

const rs_stage rs_api_stage = {.init = init, .start = start, .digest = digest, .stop = stop};
