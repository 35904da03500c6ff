#include "core/loop.h"

#include "allocations/allocations.h"
#include "core/control.h"
#include "core/heap_alarm.h"
#include "core/idle.h"
#include "core/mailbox.h"
#include "core/out_of_memory.h"
#include "core/paths.h"
#include "core/stages.h"
#include "liveness/liveness.h"
#include "liveness/reveal.h"
#include "os/clock.h"
#include "os/log.h"
#include "os/own_thread.h"
#include "publish/publish.h"

#define THREAD_NAME "regionscope"
#define DIGEST_PERIOD RS_SECOND
#define CONTROL_PERIOD (100 * RS_MS)
#define IDLE_CONTROL_PERIOD (334 * RS_MS)
#define COLLECTION_WAIT RS_SECOND
#define EXIT_LIMIT (5 * RS_SECOND)
#define OUT_OF_MEMORY_PAUSE (20 * RS_SECOND)

enum { LOCAL_REFERENCES = 256 };
/* The default follows ulimit -s, which may leave too little for the advice and for calls into Java. No
 * more than that, since mlockall makes all of it resident. */
enum { STACK_BYTES = 1024 * 1024 };

/* A global reference, which outlasts the thread: only whoever loads the agent uses or deletes it. */
static _Atomic jthread agent_thread;

static struct {
    rs_context context;
    rs_options *options;
    uint64_t next_refresh_ns, next_digest_ns;
    uint64_t marking; /* the number of the last one before the regions were read */
    rs_idle idle;
    bool in_frame;
    rs_request request;
    rs_control_request from_viewer;
} loop;

/* Frees the local references that the stages made. A JNI call waits for the end of a pause, so this is not
 * done at each refresh: those must go on during one. */
static void renew_frame(void) {
    JNIEnv *jni = loop.context.jni;
    if (loop.in_frame)
        (void)(*jni)->PopLocalFrame(jni, NULL);
    loop.in_frame = (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK;
    (*jni)->ExceptionClear(jni);
}

static void read_clocks(void) {
    loop.context.snapshot->now_ns = rs_now_ns();
    loop.context.snapshot->now_ms = rs_wall_ms();
}

/* Keeps to the rhythm, but makes up for no pass that was missed. */
static uint64_t next_after(uint64_t due_ns, uint64_t period_ns, uint64_t now_ns) {
    return due_ns <= now_ns && now_ns - due_ns < period_ns ? due_ns + period_ns : now_ns + period_ns;
}

/* A new marking is not shown beside an older table of regions. That cannot be read during a collection, and
 * one often follows a scan at once. A survey's estimate is not held back: the JVM may be about to die. */
static void catch_up_with_marking(void) {
    const rs_scan *scan = &loop.context.snapshot->scan;
    if (scan->number == loop.marking)
        return;
    uint64_t until_ns = rs_now_ns() + (scan->quality == RS_ESTIMATED ? 0 : COLLECTION_WAIT);
    loop.marking = scan->number;
    loop.context.catching_up = true;
    rs_stages_refresh(&loop.context);
    while (loop.context.snapshot->heap.status & RS_STATUS_PAUSE && rs_now_ns() < until_ns) {
        rs_sleep(RS_MS);
        rs_stages_refresh(&loop.context);
    }
    loop.context.catching_up = false;
}

static void pass(rs_occasion occasion) {
    read_clocks();
    uint64_t now_ns = loop.context.snapshot->now_ns;
    loop.context.snapshot->out_of_memory.count = rs_out_of_memory_count();
    loop.next_refresh_ns = next_after(loop.next_refresh_ns, loop.options->interval_ns, now_ns);
    rs_stages_refresh(&loop.context);
    if (occasion != RS_ON_REFRESH) {
        loop.next_digest_ns = next_after(loop.next_digest_ns, DIGEST_PERIOD, now_ns);
        rs_stages_digest(&loop.context);
    }
    catch_up_with_marking();
    rs_publish(&loop.context, occasion);
    rs_heap_alarm_set(rs_publish_alarm_bytes(loop.context.snapshot));
    if (occasion != RS_ON_REFRESH)
        renew_frame();
}

static void keep_in_file(void) {
    rs_publish_keep(&loop.context);
    rs_out_of_memory_hold(loop.options->file[0]);
}

/* With file=, the first thread to run out of heap waits for a scan, and so still holds its data. */
static void explain_out_of_memory(const rs_out_of_memory *error) {
    loop.context.snapshot->out_of_memory = *error;
    if (!rs_out_of_memory_holds(error->kind)) {
        rs_mailbox_release_error();
        pass(RS_ON_REQUEST);
        return;
    }
    read_clocks();
    rs_scan_for_black_box(&loop.context, OUT_OF_MEMORY_PAUSE);
    pass(RS_ON_OUT_OF_MEMORY);
    rs_out_of_memory_hold(false);
    rs_mailbox_release_error();
}

/* Leaves the answer in loop.request.message, and loop.request.stop set if the loop is to end. */
static bool act_on(const char *text) {
    rs_request *request = &loop.request;
    if (!rs_options_parse(loop.options, text, request) || !rs_paths_are_writable(request)) {
        request->stop = false;
        return false;
    }
    *loop.options = request->options;
    loop.idle = (rs_idle){0};
    rs_log_direct(loop.options->log);
    read_clocks();
    if (request->sample_now)
        loop.context.samples_wanted_ns = loop.context.snapshot->now_ns;
    if (request->watch_now_ns)
        loop.context.watched_until_ns = loop.context.snapshot->now_ns + request->watch_now_ns;
    rs_stages_configure(&loop.context);
    if (request->names_file)
        keep_in_file();
    const char *failure = request->scan_now
                              ? rs_scan_now(&loop.context, request->scan_now_pause_ns, request->with_holders)
                              : NULL;
    if (!failure && request->allocations_now_ns)
        failure = rs_allocations_now(&loop.context, request->allocations_now_ns);
    if (!failure && request->waste_now)
        failure = rs_waste_now(&loop.context);
    if (failure)
        (void)snprintf(request->message, sizeof request->message, "%s", failure);
    pass(RS_ON_REQUEST);
    if (!failure && request->reveal_now[0])
        return rs_reveal(&loop.context.snapshot->scan.holders, request->reveal_now, request->message,
                         sizeof request->message);
    return !failure;
}

/* The last figures are published first: a stage empties its section when it stops. */
static void finish(void) {
    rs_publish(&loop.context, loop.context.exiting ? RS_ON_EXIT : RS_ON_STOP);
    rs_out_of_memory_unwatch(&loop.context);
    rs_stages_stop(&loop.context);
}

/* Both answer a stop only when it has been carried out, and return false after one. */
static bool serve_attach(const char *text) {
    bool accepted = act_on(text);
    if (loop.request.message[0])
        rs_reply("%s", loop.request.message);
    if (loop.request.stop) {
        finish();
        rs_publish_close();
    }
    rs_mailbox_answer(accepted);
    return !loop.request.stop;
}

static bool serve_viewer(void) {
    bool accepted = act_on(loop.from_viewer.options);
    if (loop.request.stop)
        finish();
    rs_control_answer(rs_publish_control_fd(), loop.from_viewer.id, accepted, loop.request.message);
    return !loop.request.stop;
}

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* One wake-up. False when the loop has finished. */
static bool step(void) {
    /* An interval below the default asks for every detail, whatever that costs. */
    bool idle = rs_is_idle(&loop.idle, rs_now_ns()) && loop.options->interval_ns >= CONTROL_PERIOD;
    uint64_t due_ns = idle ? loop.next_digest_ns : earlier(loop.next_refresh_ns, loop.next_digest_ns);
    rs_mail mail =
        rs_mailbox_wait(earlier(due_ns, rs_now_ns() + (idle ? IDLE_CONTROL_PERIOD : CONTROL_PERIOD)));
    if (mail.out_of_memory) {
        explain_out_of_memory(mail.out_of_memory);
        return true;
    }
    if (mail.exiting) {
        loop.context.exiting = true;
        finish();
        return false;
    }
    if (mail.request)
        return serve_attach(mail.request);
    if (rs_control_read(rs_publish_control_fd(), &loop.from_viewer))
        return serve_viewer();
    uint64_t now_ns = rs_now_ns();
    if (now_ns >= due_ns || mail.refresh)
        pass(now_ns >= loop.next_digest_ns ? RS_ON_DIGEST : RS_ON_REFRESH);
    return true;
}

static void note_own_thread(jvmtiEnv *jvmti, JNIEnv *jni) {
    jthread self = NULL;
    if ((*jvmti)->GetCurrentThread(jvmti, &self) == JVMTI_ERROR_NONE)
        agent_thread = (*jni)->NewGlobalRef(jni, self);
}

static void run(void) {
    renew_frame();
    note_own_thread(loop.context.jvmti, loop.context.jni);
    loop.context.snapshot->out_of_memory.timestamp_ms = 0;
    rs_out_of_memory_hold(loop.options->file[0]);
    rs_out_of_memory_watch(&loop.context);
    read_clocks();
    rs_stages_start(&loop.context);
    rs_stages_configure(&loop.context);
    rs_publish_open(&loop.context, rs_options_describe);
    keep_in_file();
    pass(RS_ON_DIGEST);
    while (step()) {
    }
    rs_publish_close();
    if (loop.in_frame)
        (void)(*loop.context.jni)->PopLocalFrame(loop.context.jni, NULL);
}

static void *thread_main(void *group) {
    rs_own_thread_name(THREAD_NAME);
    JavaVM *vm = loop.context.vm;
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_8, .name = THREAD_NAME, .group = group};
    if ((*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&loop.context.jni, &arguments) == JNI_OK) {
        run();
        (void)(*vm)->DetachCurrentThread(vm);
    } else {
        rs_reply("not started: the JVM would not take the agent's thread; it may be out of memory");
        loop.context.jni = NULL;
        rs_stages_abandon(&loop.context);
    }
    rs_mailbox_close();
    return NULL;
}

/* In the application's own group the thread would change what Thread.activeCount() returns. */
static jobject system_group(const rs_context *context) {
    static jobject group;
    jint count = 0;
    jthreadGroup *groups = NULL;
    if (!group &&
        (*context->jvmti)->GetTopThreadGroups(context->jvmti, &count, &groups) == JVMTI_ERROR_NONE) {
        group = count ? (*context->jni)->NewGlobalRef(context->jni, groups[0]) : NULL;
        (void)(*context->jvmti)->Deallocate(context->jvmti, (unsigned char *)groups);
    }
    return group;
}

bool rs_loop_start(const rs_context *context, rs_options *options) {
    if (agent_thread)
        (*context->jni)->DeleteGlobalRef(context->jni, agent_thread);
    agent_thread = NULL;
    loop.context = *context;
    loop.options = options;
    loop.in_frame = false;
    loop.idle = (rs_idle){0};
    loop.next_refresh_ns = loop.next_digest_ns = 0;
    if (rs_mailbox_open()) {
        int error = rs_own_thread_start(thread_main, system_group(context), STACK_BYTES);
        if (!error)
            return true;
        rs_reply("not started: cannot create the agent's thread: %s", rs_error_text(error));
        rs_mailbox_close();
    }
    rs_stages_abandon(&loop.context);
    return false;
}

bool rs_loop_is_suspended(jvmtiEnv *jvmti) {
    jthread thread = agent_thread;
    jint state = 0;
    return thread && (*jvmti)->GetThreadState(jvmti, thread, &state) == JVMTI_ERROR_NONE &&
           (state & JVMTI_THREAD_STATE_SUSPENDED);
}

void rs_loop_exit(void) {
    rs_scan_interrupt();
    rs_mailbox_exit(EXIT_LIMIT);
}
