/* Identifies the JVM, opens its heap, and refreshes the region table. */
#include "hotspot/collector.h"
#include "hotspot/collectors/thread_data.h"
#include "hotspot/flags.h"
#include "hotspot/humongous.h"
#include "hotspot/java_thread.h"
#include "hotspot/layout_probe.h"
#include "hotspot/regions.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/process.h"
#include "snapshot/stage.h"

#include <stdlib.h>
#include <string.h>

enum { NEWEST_TESTED_RELEASE = 27 };

/* What the collector's file found when the heap was opened, which happens once for all starts. */
static struct {
    bool tried;
    const char *failure;
    rs_jvm jvm;
    uint32_t known_flags, known_status;
} opened;

/* JDK 8 tells JVMTI only the VM's version, "25.472-b08", which belongs to 1.8.0_472. */
static void identify(jvmtiEnv *jvmti, rs_jvm *jvm) {
    char *text = NULL;
    if ((*jvmti)->GetSystemProperty(jvmti, "java.vm.specification.version", &text) == JVMTI_ERROR_NONE) {
        jvm->release = (int)strtol(strncmp(text, "1.", 2) == 0 ? text + 2 : text, NULL, 10);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    }
    if ((*jvmti)->GetSystemProperty(jvmti, "java.vm.version", &text) == JVMTI_ERROR_NONE) {
        const char *dot = jvm->release == 8 ? strchr(text, '.') : NULL;
        const char *digits = dot ? dot + 1 : text;
        (void)snprintf(jvm->version, sizeof jvm->version, "%s%.*s", dot ? "1.8.0_" : "",
                       (int)strspn(digits, "0123456789."), digits);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    }
    jvm->tested = jvm->release <= NEWEST_TESTED_RELEASE;
    jvm->use_numa = rs_flag("UseNUMA", 0);
    jvm->use_numa_requested = rs_flag_asked_for("UseNUMA");
    jvm->max_heap_bytes = (uint64_t)rs_flag("MaxHeapSize", 0);
    jvm->tenured_bytes = jvm->max_heap_bytes;
    jvm->pid = rs_process_id();
    jvm->reads_obstacle = rs_safe_reads_obstacle();
}

static bool follow_pauses(jvmtiEnv *jvmti, jvmtiEventMode mode) {
    const jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1};
    return (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE &&
           (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL) ==
               JVMTI_ERROR_NONE &&
           (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL) ==
               JVMTI_ERROR_NONE;
}

static void open_once(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (!opened.tried) {
        identify(context->jvmti, &snapshot->jvm);
        opened.failure = rs_heap_open(snapshot);
        bool retries = !snapshot->jvm.concurrent && !snapshot->jvm.pins_regions;
        snapshot->jvm.section_retries =
            retries ? rs_flag("GCLockerRetryAllocationCount", RS_UNKNOWN) : RS_UNKNOWN;
        opened.jvm = snapshot->jvm;
        opened.known_flags = snapshot->heap.known_flags | RS_FLAG_UNUSED | RS_FLAG_RECENTLY_ALLOCATED;
        opened.known_status = snapshot->heap.known_status | RS_STATUS_PAUSE;
        opened.tried = true;
    }
    snapshot->jvm = opened.jvm;
}

static void refresh(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (snapshot->heap.count)
        rs_regions_refresh(&snapshot->heap, rs_now_ns());
}

static void digest(rs_context *context) {
    if (context->snapshot->heap.count)
        rs_humongous_measure(&context->snapshot->heap);
}

static void start(rs_context *context) {
    rs_heap *heap = &context->snapshot->heap;
    open_once(context);
    rs_heap_resume();
    const char *failure = opened.failure;
    if (!failure && !follow_pauses(context->jvmti, JVMTI_ENABLE))
        failure = "the JVM does not report its collections";
    rs_feature_set(&context->snapshot->features, RS_FEATURE_REGIONS, failure);
    rs_humongous_reset(heap);
    if (failure)
        return;
    rs_layout_open(context->jni); /* the stages that cannot do without it say why it failed */
    uintptr_t own_thread =
        rs_java_thread_open(context->jvmti, context->jni) ? rs_java_thread_of(context->jni) : 0;
    rs_thread_data_watch(own_thread);
    heap->known_flags = opened.known_flags;
    heap->known_status = own_thread ? opened.known_status : RS_STATUS_PAUSE;
    rs_regions_reset(heap);
    refresh(context);
}

static void stop(rs_context *context) {
    rs_thread_data_watch(0);
    if (!context->exiting)
        follow_pauses(context->jvmti, JVMTI_DISABLE);
}

const rs_stage rs_heap_stage = {.start = start,
                                .refresh = refresh,
                                .digest = digest,
                                .stop = stop,
                                .pause_start = rs_heap_pause_start,
                                .pause_finish = rs_heap_pause_finish};
