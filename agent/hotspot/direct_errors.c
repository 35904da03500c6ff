#include "hotspot/direct_errors.h"

#include "hotspot/java_frames.h"
#include "hotspot/vmstructs.h"
#include "os/imports.h"
#include "snapshot/common.h"

#include <string.h>

#define LIBRARY "libjava.so"
#define FUNCTION "JVM_FillInStackTrace"

enum { MOST_OWN_FRAMES = 12 };

typedef void JNICALL fill_function(JNIEnv *jni, jobject throwable);

static struct {
    jvmtiEnv *jvmti;
    jclass error_class;
    fill_function *fill;
    rs_direct_error_listener *listener;
} hook;

/* The constructor has yet to store the message, so the kind is told by who throws, or by a class such as
 * Netty's OutOfDirectMemoryError. Errors that a program makes for its own ends are left out. */
static bool is_direct(JNIEnv *jni, jobject error, const char *thrower) {
    char name[RS_NAME_SIZE];
    jclass type = (*jni)->GetObjectClass(jni, error);
    bool named_so = rs_java_class_name(hook.jvmti, type, name, sizeof name) && strstr(name, "DirectMemory");
    (*jni)->DeleteLocalRef(jni, type);
    return named_so || strstr(thrower, "java.nio.Bits.") == thrower || strstr(thrower, "misc.Unsafe.");
}

/* Apart from the hook, whose frame every exception pays for, a StackOverflowError too. */
__attribute__((noinline)) static void examine(JNIEnv *jni, jobject error) {
    jvmtiFrameInfo frames[MOST_OWN_FRAMES];
    jint depth = 0;
    if ((*hook.jvmti)->GetStackTrace(hook.jvmti, NULL, 0, MOST_OWN_FRAMES, frames, &depth) !=
        JVMTI_ERROR_NONE)
        return;
    for (jint i = 0; i < depth; i++) {
        char name[RS_NAME_SIZE];
        rs_frame_name(hook.jvmti, jni, &frames[i], name, sizeof name);
        if (strstr(name, ".fillInStackTrace") || strstr(name, ".<init>"))
            continue;
        if (is_direct(jni, error, name))
            hook.listener(hook.jvmti, jni, i);
        return;
    }
}

static void JNICALL fill_and_look(JNIEnv *jni, jobject throwable) {
    if ((*jni)->IsInstanceOf(jni, throwable, hook.error_class))
        examine(jni, throwable);
    hook.fill(jni, throwable);
}

void rs_direct_errors_watch(jvmtiEnv *jvmti, JNIEnv *jni, rs_direct_error_listener *listener) {
    if (!hook.error_class) {
        hook.jvmti = jvmti;
        hook.listener = listener;
        hook.fill = (fill_function *)rs_vm_symbol(FUNCTION);
        hook.error_class = (*jni)->NewGlobalRef(jni, rs_vm_boot_class(jni, "java/lang/OutOfMemoryError"));
    }
    if (hook.error_class && hook.fill)
        rs_import_redirect(LIBRARY, FUNCTION, (void *)hook.fill, (void *)fill_and_look);
}

void rs_direct_errors_unwatch(void) {
    if (hook.fill)
        rs_import_redirect(LIBRARY, FUNCTION, (void *)fill_and_look, (void *)hook.fill);
}
