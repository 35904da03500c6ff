#include "hotspot/safepoint.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/handles.h"
#include "hotspot/java_thread.h"
#include "os/clock.h"

/* The tag of every other thread is the address of its JavaThread. */
enum { OWN_TAG = 2 };

typedef struct walk {
    rs_safepoint *safepoint;
    bool begun, seen_globals, proven, mismatch;
} walk;

/* HotSpot hands out a pointer into a private structure, in which the object and its size precede the tag. */
static uintptr_t object_behind(const jlong *tag) {
    return rs_plain_address((uintptr_t)tag[-2]);
}

/* Stacks come first, then JNI's globals, then the "other" roots of the system dictionary. From the first
 * class on, they are roots that we read ourselves. */
static bool is_past_useful_roots(const walk *state, jvmtiHeapReferenceKind kind) {
    return kind == JVMTI_HEAP_REFERENCE_SYSTEM_CLASS || kind < JVMTI_HEAP_REFERENCE_JNI_GLOBAL ||
           (state->seen_globals && kind != JVMTI_HEAP_REFERENCE_JNI_GLOBAL &&
            kind != JVMTI_HEAP_REFERENCE_OTHER);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is JVMTI's
static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                                 jlong *referrer_tag, jint length, void *argument) {
    (void)class_tag, (void)referrer_class_tag, (void)referrer_tag, (void)length;
    walk *state = argument;
    rs_safepoint *safepoint = state->safepoint;
    if (!state->begun) {
        state->begun = true;
        if (!safepoint->begin(safepoint->argument))
            return JVMTI_VISIT_ABORT;
    }
    if (!safepoint->with_roots || is_past_useful_roots(state, kind)) {
        state->mismatch = safepoint->with_roots && !state->proven;
        if (!state->mismatch)
            safepoint->work(safepoint->argument);
        return JVMTI_VISIT_ABORT;
    }
    state->mismatch = tag[-1] != size;
    /* Our own thread holds every loaded class. */
    if (!state->mismatch && kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL && info->jni_local.thread_tag == OWN_TAG)
        return 0;
    if (kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL) {
        state->seen_globals = true;
        uintptr_t handle = (uintptr_t)safepoint->thread / sizeof handle * sizeof handle;
        state->proven |= *tag == OWN_TAG && object_behind(tag) == rs_root_at(handle, false);
    }
    rs_root root = {.address = object_behind(tag), .kind = RS_ROOT_JVM};
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL)
        root = (rs_root){root.address, RS_ROOT_STACK, (uintptr_t)info->stack_local.thread_tag};
    else if (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL)
        root = (rs_root){root.address, RS_ROOT_STACK, (uintptr_t)info->jni_local.thread_tag};
    else if (kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL)
        root.kind = RS_ROOT_JNI;
    else if (kind == JVMTI_HEAP_REFERENCE_THREAD)
        root = (rs_root){root.address, RS_ROOT_THREAD, (uintptr_t)*tag};
    return !state->mismatch && safepoint->root(&root, safepoint->argument) ? 0 : JVMTI_VISIT_ABORT;
}

static void set_tags(jvmtiEnv *jvmti, const jthread *threads, jint count, jlong tag) {
    for (jint i = 0; i < count; i++)
        (*jvmti)->SetTag(jvmti, threads[i], tag);
}

const char *rs_safepoint_run(jvmtiEnv *jvmti, JNIEnv *jni, rs_safepoint *safepoint) {
    const jvmtiCapabilities wanted = {.can_tag_objects = 1};
    jthread *threads = NULL;
    jint count = 0;
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetAllThreads(jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return "the JVM does not allow a heap walk";
    /* A walk of tagged objects alone spares the JVM from suspending each thread to undo escape analysis.
     * It begins with some thread's object. */
    for (jint i = 0; i < count; i++)
        set_tags(jvmti, &threads[i], 1, (jlong)rs_java_thread_behind(jni, threads[i]));
    set_tags(jvmti, &safepoint->thread, 1, OWN_TAG);

    walk state = {.safepoint = safepoint};
    const jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
    jint filter = safepoint->with_roots ? 0 : JVMTI_HEAP_FILTER_UNTAGGED;
    safepoint->requested_ns = rs_now_ns();
    jvmtiError error = (*jvmti)->FollowReferences(jvmti, filter, NULL, NULL, &callbacks, &state);
    safepoint->stall_ns = rs_now_ns() - safepoint->requested_ns;

    set_tags(jvmti, threads, count, 0);
    set_tags(jvmti, &safepoint->thread, 1, 0);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
    if (error != JVMTI_ERROR_NONE || !state.begun)
        return "the JVM did not start the heap walk";
    return state.mismatch ? "the JVM's heap walk failed the layout self-check" : NULL;
}
