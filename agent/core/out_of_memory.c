#include "core/out_of_memory.h"

#include "core/failed_stack.h"
#include "core/mailbox.h"
#include "hotspot/direct_errors.h"
#include "hotspot/heap.h"
#include "hotspot/java_thread.h"
#include "hotspot/jvmti_log.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_HOLD_NS (30 * RS_SECOND)
#define LEAST_GAP_NS RS_SECOND
/* A JVM with a full heap can take minutes to end a thread. */
#define AFTERMATH_NS (300 * RS_SECOND)

static const jvmtiCapabilities CAPABILITIES = {.can_generate_resource_exhaustion_heap_events = 1,
                                               .can_generate_resource_exhaustion_threads_events = 1};

static JNIEnv *_Atomic agent_jni; /* NULL while nothing is watched */
static _Atomic bool holding, names_threads;
static _Atomic uint64_t count;

/* Only failing threads take this lock. The error is too large for a stack that may be nearly used up. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rs_out_of_memory latest;
static struct {
    uint64_t time_ns;
    rs_out_of_memory_kind kind;
    bool has_caller;
} posted;

static void describe(jvmtiEnv *jvmti, JNIEnv *jni, jint skipped_frames, rs_out_of_memory *error) {
    error->timestamp_ms = rs_wall_ms();
    error->time_ns = rs_now_ns();
    error->heap_used_bytes = rs_heap_used_bytes();
    jthread self = NULL;
    if (names_threads && (*jvmti)->GetCurrentThread(jvmti, &self) == JVMTI_ERROR_NONE && self) {
        rs_java_thread_name(jni, self, error->thread, sizeof error->thread);
        (*jni)->DeleteLocalRef(jni, self);
    }
    rs_failed_stack_capture(jvmti, jni, skipped_frames, error);
}

/* An error brings on others, whose stacks would hide the one that says where it began. */
static bool is_aftermath(const rs_out_of_memory *error) {
    return error->time_ns < posted.time_ns + AFTERMATH_NS &&
           (rs_failed_stack_is_handlers(error) ||
            (error->kind == posted.kind && posted.has_caller && !rs_failed_stack_has_caller(error)));
}

static void post(const rs_out_of_memory *error, uint64_t until_ns) {
    posted.time_ns = error->time_ns;
    posted.kind = error->kind;
    posted.has_caller = rs_failed_stack_has_caller(error);
    rs_mailbox_out_of_memory(error, until_ns);
}

static void report(jvmtiEnv *jvmti, JNIEnv *jni, rs_out_of_memory_kind kind, const char *message,
                   jint skipped_frames) {
    if (!agent_jni || jni == agent_jni)
        return;
    uint64_t now_ns = rs_now_ns();
    pthread_mutex_lock(&lock);
    bool first = count++ == 0;
    bool held = rs_out_of_memory_holds(kind);
    if (first || held || kind != latest.kind || now_ns >= latest.time_ns + LEAST_GAP_NS) {
        memset(&latest, 0, sizeof latest);
        latest.kind = kind;
        (void)snprintf(latest.message, sizeof latest.message, "%s", message);
        describe(jvmti, jni, skipped_frames, &latest);
        if (first || held || !is_aftermath(&latest))
            post(&latest, held ? now_ns + LONGEST_HOLD_NS : 0);
    }
    pthread_mutex_unlock(&lock);
}

/* Metaspace has no flag of its own. The JVM calls its two parts "Metaspace" and "Compressed class space". */
void JNICALL rs_on_resource_exhausted(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                      const char *description) {
    (void)reserved;
    const char *message = description ? description : "";
    bool classes = strstr(message, "Metaspace") || strstr(message, "class space");
    rs_out_of_memory_kind kind = flags & JVMTI_RESOURCE_EXHAUSTED_THREADS ? RS_OUT_OF_THREADS
                                 : classes                                ? RS_OUT_OF_METASPACE
                                                                          : RS_OUT_OF_HEAP;
    report(jvmti, jni, kind, message, 0);
}

static void on_direct_error(jvmtiEnv *jvmti, JNIEnv *jni, jint own_frames) {
    report(jvmti, jni, RS_OUT_OF_DIRECT, "", own_frames);
}

static void set_events(jvmtiEnv *jvmti, jvmtiEventMode mode) {
    (void)(*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL);
}

void rs_out_of_memory_watch(const rs_context *context) {
    jvmtiEnv *jvmti = context->jvmti;
    count = 0;
    names_threads = rs_java_thread_open(jvmti, context->jni);
    agent_jni = context->jni;
    rs_jvmti_log_mute(jvmti, context->jni);
    (void)(*jvmti)->AddCapabilities(jvmti, &CAPABILITIES);
    set_events(jvmti, JVMTI_ENABLE);
    rs_direct_errors_watch(jvmti, context->jni, on_direct_error);
}

void rs_out_of_memory_unwatch(const rs_context *context) {
    agent_jni = NULL;
    set_events(context->jvmti, JVMTI_DISABLE);
    rs_direct_errors_unwatch();
    if (!context->exiting)
        rs_jvmti_log_restore(context->jni);
}

void rs_out_of_memory_hold(bool wanted) {
    holding = wanted;
}

bool rs_out_of_memory_holds(rs_out_of_memory_kind kind) {
    return holding && kind == RS_OUT_OF_HEAP;
}

uint64_t rs_out_of_memory_count(void) {
    return count;
}
