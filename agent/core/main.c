/* The library's entry points, and the JVMTI events of the JVM's life. */
#include "core/loop.h"
#include "core/mailbox.h"
#include "core/options.h"
#include "core/out_of_memory.h"
#include "core/paths.h"
#include "core/stages.h"
#include "hotspot/vmstructs.h"
#include "os/library.h"
#include "os/log.h"
#include "publish/mirror.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

typedef jint(JNICALL *entry_point)(JavaVM *vm, char *text, void *reserved);

/* Held by whoever loads the agent. While the loop runs, only its thread touches the options and snapshot. */
static pthread_mutex_t entry_lock = PTHREAD_MUTEX_INITIALIZER;
static rs_options options;
static rs_snapshot snapshot;
static rs_context context = {.options = &options, .snapshot = &snapshot};
static bool awaiting_init; /* loaded at start-up, and the JVM is not yet ready for the loop */

static bool begin(JNIEnv *jni) {
    context.jni = jni;
    rs_stages_init(&context);
    (*jni)->ExceptionClear(jni);
    return rs_loop_start(&context, &options);
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)thread;
    pthread_mutex_lock(&entry_lock);
    if (awaiting_init)
        (void)begin(jni);
    awaiting_init = false;
    pthread_mutex_unlock(&entry_lock);
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni) {
    (void)jvmti;
    (void)jni;
    rs_loop_exit();
}

/* The environment is made once and kept: disposing of it would undo none of its cost. */
static bool connect_to(JavaVM *vm) {
    if (context.jvmti)
        return true;
    if (!rs_vm_open(vm)) {
        rs_reply("not started: this JVM is not HotSpot");
        return false;
    }
    jvmtiEventCallbacks callbacks = {
        .VMInit = on_vm_init, .VMDeath = on_vm_death, .ResourceExhausted = rs_on_resource_exhausted};
    rs_stages_callbacks(&callbacks);
    jvmtiEnv *jvmti = NULL;
    jint offer = (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    /* HotSpot takes attaches before it has booted the module system, and answers so until it is ready. */
    if (offer == JNI_EDETACHED) {
        rs_reply("not started: the JVM is still starting, or is exiting; try again");
        return false;
    }
    if (offer != JNI_OK ||
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) !=
            JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) !=
            JVMTI_ERROR_NONE) {
        rs_reply("not started: this JVM does not offer JVMTI 1.2");
        return false;
    }
    context.vm = vm;
    context.jvmti = jvmti;
    return true;
}

/* While no loop runs. The options start from their defaults, unless the agent was already named at start-up.
 */
static bool take_options(const char *text, bool late, rs_request *request) {
    if (!awaiting_init) {
        rs_options_default(&options);
        memset(&snapshot.features, 0, sizeof snapshot.features);
        rs_log_direct(options.log);
    }
    bool good = rs_options_parse(&options, text, request) && (!late || rs_paths_are_writable(request));
    if (request->message[0])
        rs_reply("%s", request->message);
    if (good) {
        options = request->options;
        rs_log_direct(options.log);
    }
    return good;
}

static jint load_early(JavaVM *vm, const char *text) {
    rs_request request;
    if (!take_options(text, false, &request))
        return JNI_EINVAL;
    if (request.scan_now) {
        rs_reply("option scan-now is for a JVM that is running; at start-up give scan=PERIOD");
        return JNI_EINVAL;
    }
    if (request.allocations_now_ns) {
        rs_reply("option allocations-now is for a JVM that is running; at start-up give allocations=on");
        return JNI_EINVAL;
    }
    if (request.waste_now || request.reveal_now[0]) {
        rs_reply("option %s is for a JVM that is running", request.waste_now ? "waste-now" : "reveal-now");
        return JNI_EINVAL;
    }
    if (request.watch_now_ns) {
        rs_reply("option watch-now is for a JVM that is running; at start-up give scan=PERIOD");
        return JNI_EINVAL;
    }
    if (request.stop && awaiting_init)
        rs_stages_abandon(&context);
    awaiting_init = !request.stop && connect_to(vm);
    if (awaiting_init)
        rs_stages_load(&context);
    return JNI_OK;
}

static jint result_of(rs_answer answer) {
    return answer == RS_ACCEPTED ? JNI_OK : answer == RS_REFUSED ? JNI_EINVAL : JNI_ERR;
}

/* What a request asks for once, as options again. */
static void write_actions(const rs_request *request, char *text, size_t size) {
    int length = snprintf(text, size, "%s%s", request->sample_now ? "sample-now," : "",
                          request->waste_now ? "waste-now," : "");
    if (request->scan_now)
        length += snprintf(text + length, size - (size_t)length, "%s-now=%" PRIu64 "ns,",
                           request->with_holders ? "holders" : "scan", request->scan_now_pause_ns);
    if (request->watch_now_ns)
        length +=
            snprintf(text + length, size - (size_t)length, "watch-now=%" PRIu64 "ns,", request->watch_now_ns);
    if (request->allocations_now_ns)
        (void)snprintf(text + length, size - (size_t)length, "allocations-now=%" PRIu64 "ns",
                       request->allocations_now_ns);
}

static jint load_late(JavaVM *vm, const char *text) {
    if (rs_loop_is_suspended(context.jvmti)) {
        rs_reply("the agent's thread is suspended, as by a debugger; resume it and try again");
        return JNI_ERR;
    }
    rs_answer answer = rs_mailbox_request(text);
    if (answer != RS_UNANSWERED)
        return result_of(answer);
    rs_request request;
    if (!take_options(text, true, &request))
        return JNI_EINVAL;
    if (request.stop || request.help)
        return JNI_OK;
    JNIEnv *jni = NULL;
    if (!connect_to(vm) || (*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    if ((*jni)->PushLocalFrame(jni, 64) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return JNI_ENOMEM;
    }
    context.late = true;
    context.jni = jni;
    rs_stages_load(&context);
    bool started = begin(jni);
    (void)(*jni)->PopLocalFrame(jni, NULL);
    /* Even an empty request returns only once the counters are there. */
    char rest[128];
    write_actions(&request, rest, sizeof rest);
    return started ? result_of(rs_mailbox_request(rest)) : JNI_ERR;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *text, void *reserved) {
    entry_point first = (entry_point)rs_earlier_copy("Agent_OnLoad");
    if (first)
        return first(vm, text, reserved);
    pthread_mutex_lock(&entry_lock);
    jint result = load_early(vm, text ? text : "");
    if (awaiting_init && options.mirror != RS_MIRROR_OFF)
        rs_mirror_make_room(context.jvmti);
    pthread_mutex_unlock(&entry_lock);
    return result;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *text, void *reserved) {
    entry_point first = (entry_point)rs_earlier_copy("Agent_OnAttach");
    if (first)
        return first(vm, text, reserved);
    pthread_mutex_lock(&entry_lock);
    /* The JVM takes attaches a moment before it posts VMInit. */
    jint result = (awaiting_init ? load_early : load_late)(vm, rs_reply_begin(text ? text : ""));
    rs_reply_end();
    pthread_mutex_unlock(&entry_lock);
    return result;
}
