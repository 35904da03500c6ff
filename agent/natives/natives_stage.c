/* Puts wrappers around the native methods that natives= names: as the JVM binds them, and afterwards for
 * those that were bound already. */
#include "hotspot/native_frame.h"
#include "hotspot/vmstructs.h"
#include "jni/listing.h"
#include "natives/table.h"
#include "snapshot/stage.h"

#include <string.h>

#define ACC_STATIC 0x0008
#define ACC_NATIVE 0x0100
/* From this release on, the JVM warns on stdout when one of its own classes' methods is bound anew. */
#define FIRST_WARNING_RELEASE 12
#define PLATFORM_LOADER "Ljdk/internal/loader/ClassLoaders$PlatformClassLoader;"

static char pattern[RS_PATTERN_SIZE];
static const char *reason;
static bool rebinding_due;

typedef struct native_method {
    char name[2 * RS_NAME_SIZE]; /* "pkg.Class.method" */
    char *own_name, *descriptor;
    bool is_static;
} native_method;

static void forget(jvmtiEnv *jvmti, native_method *method) {
    (*jvmti)->Deallocate(jvmti, (unsigned char *)method->own_name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)method->descriptor);
}

/* False, with nothing to forget, if it is not a native method. */
static bool describe(jvmtiEnv *jvmti, jclass type, jmethodID id, native_method *method) {
    jint modifiers = 0;
    char *signature = NULL;
    if ((*jvmti)->GetMethodModifiers(jvmti, id, &modifiers) != JVMTI_ERROR_NONE ||
        !(modifiers & ACC_NATIVE) ||
        (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool named =
        (*jvmti)->GetMethodName(jvmti, id, &method->own_name, &method->descriptor, NULL) == JVMTI_ERROR_NONE;
    if (named) {
        (void)snprintf(method->name, sizeof method->name, "%.*s.%s", (int)strlen(signature) - 2,
                       signature + 1, method->own_name);
        for (char *slash = strchr(method->name, '/'); slash; slash = strchr(slash, '/'))
            *slash = '.';
        method->is_static = modifiers & ACC_STATIC;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return named;
}

static void *wrap(const native_method *method, void *target) {
    return rs_natives_wrap(method->name, (rs_wrap_request){.descriptor = method->descriptor,
                                                           .is_static = method->is_static,
                                                           .target = target});
}

static void native_bind(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID id, void *address, void **new_address) {
    jclass type = NULL;
    native_method method;
    if (!jni || (*jvmti)->GetMethodDeclaringClass(jvmti, id, &type) != JVMTI_ERROR_NONE ||
        !describe(jvmti, type, id, &method))
        return;
    void *code = rs_natives_selected(method.name) ? wrap(&method, address) : NULL;
    if (code)
        *new_address = code;
    forget(jvmti, &method);
}

static bool belongs_to_jdk(rs_context *context, jclass type) {
    jvmtiEnv *jvmti = context->jvmti;
    jobject loader = NULL;
    char *signature = NULL;
    if ((*jvmti)->GetClassLoader(jvmti, type, &loader) != JVMTI_ERROR_NONE || !loader ||
        (*jvmti)->GetClassSignature(jvmti, (*context->jni)->GetObjectClass(context->jni, loader), &signature,
                                    NULL) != JVMTI_ERROR_NONE)
        return true;
    bool platform = strcmp(signature, PLATFORM_LOADER) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return platform;
}

static bool register_code(rs_context *context, jclass type, const native_method *method, void *code) {
    JNIEnv *jni = context->jni;
    if ((*jni)->PushLocalFrame(jni, 4) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return false;
    }
    bool bound = (context->snapshot->jvm.release < FIRST_WARNING_RELEASE || !belongs_to_jdk(context, type)) &&
                 (*jni)->RegisterNatives(
                     jni, type, &(JNINativeMethod){method->own_name, method->descriptor, code}, 1) == JNI_OK;
    (*jni)->ExceptionClear(jni);
    (*jni)->PopLocalFrame(jni, NULL);
    return bound;
}

/* A wrapper that cannot be taken off stays, and only passes calls on. */
static void rebind(rs_context *context, jclass type, jmethodID id, const native_method *method) {
    void *code = rs_native_code(id);
    if (!code)
        return;
    void *target = rs_natives_target(method->name, code);
    bool selected = rs_natives_selected(method->name);
    if (target && !selected)
        register_code(context, type, method, target);
    if (target || !selected || rs_vm_owns((uintptr_t)code))
        return;
    void *wrapper = wrap(method, code);
    if (wrapper && !register_code(context, type, method, wrapper))
        rs_natives_missed(method->name, "the JDK had bound it already: give natives= at start-up");
}

static void rebind_class(jobject type, void *argument) {
    rs_context *context = argument;
    jint count = 0;
    jmethodID *ids = NULL;
    if ((*context->jvmti)->GetClassMethods(context->jvmti, type, &count, &ids) != JVMTI_ERROR_NONE)
        return;
    for (jint index = 0; index < count; index++) {
        native_method method;
        if (!describe(context->jvmti, type, ids[index], &method))
            continue;
        rebind(context, type, ids[index], &method);
        forget(context->jvmti, &method);
    }
    (*context->jvmti)->Deallocate(context->jvmti, (unsigned char *)ids);
}

static const char *follow_binds(rs_context *context, bool wanted) {
    jvmtiEnv *jvmti = context->jvmti;
    if (!wanted) {
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
        return NULL;
    }
    if (!rs_native_frame_open(jvmti, context->jni))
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
    if (rebinding_due && (pattern[0] || rs_natives_any()))
        rs_each_class(context->jvmti, context->jni, rebind_class, context);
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
                       rs_natives_digest(context->snapshot)
                           ? NULL
                           : "some of the methods that natives= matches are left out: the limit is 1024");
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
