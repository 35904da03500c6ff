/* Puts wrappers around the native methods that natives= names: as the JVM binds them, and afterwards for
 * those that were bound already. */
#include "hotspot/java_thread.h"
#include "hotspot/native_methods.h"
#include "hotspot/vmstructs.h"
#include "jni/listing.h"
#include "natives/table.h"
#include "snapshot/stage.h"
#include "text/long_names.h"

#include <string.h>

/* As in a class file. */
#define ACC_STATIC 0x0008
#define NAME_SIZE (2 * RS_NAME_SIZE)

static char pattern[RS_PATTERN_SIZE];
static const char *reason;
static bool rebinding_due;
static bool classes_unread; /* by the last rebinding */

/* Writes "pkg.Class.method". */
static void full_name(const char *class_signature, const char *method, char name[NAME_SIZE]) {
    char class_name[RS_NAME_SIZE];
    rs_name_copy_bytes(class_name, sizeof class_name, class_signature + 1, strlen(class_signature) - 2);
    RS_NAME_JOIN(name, NAME_SIZE, class_name, ".", method);
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '.';
}

static void *wrap(const char *name, const char *descriptor, bool is_static, void *target) {
    return rs_natives_wrap(
        name, (rs_wrap_request){.descriptor = descriptor, .is_static = is_static, .target = target});
}

static void native_bind(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID id, void *address, void **new_address) {
    jclass type = NULL;
    jint modifiers = 0;
    char *signature = NULL;
    char *own_name = NULL;
    char *descriptor = NULL;
    if (jni && (*jvmti)->GetMethodDeclaringClass(jvmti, id, &type) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetMethodModifiers(jvmti, id, &modifiers) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetMethodName(jvmti, id, &own_name, &descriptor, NULL) == JVMTI_ERROR_NONE) {
        char name[NAME_SIZE];
        full_name(signature, own_name, name);
        void *code =
            rs_natives_selected(name) ? wrap(name, descriptor, modifiers & ACC_STATIC, address) : NULL;
        if (code)
            *new_address = code;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)own_name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)descriptor);
}

static bool register_code(rs_context *context, jclass type, const rs_bound_native *method, void *code) {
    JNIEnv *jni = context->jni;
    if ((*jni)->PushLocalFrame(jni, 4) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return false;
    }
    const JNINativeMethod binding = {(char *)method->name, (char *)method->descriptor, code};
    bool bound = rs_rebinding_is_silent(context->jvmti, jni, context->snapshot->jvm.release, type) &&
                 (*jni)->RegisterNatives(jni, type, &binding, 1) == JNI_OK;
    (*jni)->ExceptionClear(jni);
    (*jni)->PopLocalFrame(jni, NULL);
    return bound;
}

/* A wrapper that cannot be taken off stays, and only passes calls on. */
static void rebind(jclass type, const rs_bound_native *method, void *argument) {
    rs_context *context = argument;
    char name[NAME_SIZE];
    full_name(method->class_signature, method->name, name);
    void *target = rs_natives_target(name, method->code);
    bool selected = rs_natives_selected(name);
    if (target && !selected)
        register_code(context, type, method, target);
    if (target || !selected || rs_vm_owns((uintptr_t)method->code))
        return;
    void *wrapper = wrap(name, method->descriptor, method->is_static, method->code);
    if (wrapper && !register_code(context, type, method, wrapper))
        rs_natives_missed(name, "the JDK had bound it already: give natives= at start-up");
}

static void rebind_class(jobject type, void *argument) {
    rs_context *context = argument;
    classes_unread |= !rs_each_bound_native(context->jvmti, context->jni, type, rebind, context);
}

static const char *follow_binds(rs_context *context, bool wanted) {
    jvmtiEnv *jvmti = context->jvmti;
    if (!wanted) {
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
        return NULL;
    }
    if (!rs_java_thread_open(jvmti, context->jni) || !rs_java_thread_of(context->jni) ||
        !rs_native_methods_open(jvmti, context->jni))
        return "this JVM's native methods cannot be read";
    const jvmtiCapabilities needed = {.can_generate_native_method_bind_events = 1};
    if ((*jvmti)->AddCapabilities(jvmti, &needed) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL) !=
            JVMTI_ERROR_NONE)
        return "this JVM does not report the binding of native methods";
    return NULL;
}

static void choose(rs_context *context, const char *wanted) {
    if (strcmp(pattern, wanted) == 0)
        return;
    (void)snprintf(pattern, sizeof pattern, "%s", wanted);
    reason = follow_binds(context, pattern[0]);
    rs_natives_select(reason ? "" : pattern);
    rebinding_due = !reason;
}

static void rebind_all(rs_context *context) {
    if (rebinding_due && context->jni && (pattern[0] || rs_natives_any())) {
        classes_unread = false;
        rs_each_class(context->jvmti, context->jni, rebind_class, context);
    }
    rebinding_due = false;
}

static void init(rs_context *context) {
    choose(context, context->options->natives);
}

static void configure(rs_context *context) {
    choose(context, context->options->natives);
    rebind_all(context);
    context->snapshot->natives = (rs_natives){0};
    rs_feature_set(&context->snapshot->features, RS_FEATURE_NATIVES, reason);
}

static void digest(rs_context *context) {
    if (pattern[0] && !reason)
        rs_feature_set(&context->snapshot->features, RS_FEATURE_NATIVES,
                       !rs_natives_digest(context->snapshot)
                           ? "some of the methods that natives= matches are left out: the limit is 1024"
                       : classes_unread ? "some classes could not be read, so methods may be left out"
                                        : NULL);
}

static void stop(rs_context *context) {
    if (context->exiting)
        return;
    choose(context, "");
    rebind_all(context);
    context->snapshot->natives = (rs_natives){0};
}

const rs_stage rs_natives_stage = {
    .init = init, .configure = configure, .digest = digest, .stop = stop, .native_bind = native_bind};
