#include "hotspot/jvmti_log.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef jint JNICALL load_function(JavaVM *vm, void *reserved);
typedef jstring JNICALL command_function(JNIEnv *jni, jobject unused, jstring command);

static command_function *execute;
static bool muted;

/* The native half of the DiagnosticCommand bean needs none of its classes. JDK 8 has no such library. */
static void find_command(jvmtiEnv *jvmti, JNIEnv *jni) {
    char *home = NULL;
    JavaVM *vm = NULL;
    if ((*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
        (*jvmti)->GetSystemProperty(jvmti, "java.home", &home) != JVMTI_ERROR_NONE)
        return;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/lib/libmanagement_ext.so", home);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)home);
    void *library = dlopen(path, RTLD_LAZY);
    load_function *load = library ? (load_function *)dlsym(library, "JNI_OnLoad") : NULL;
    if (load && load(vm, NULL) != JNI_ERR)
        execute = (command_function *)dlsym(
            library, "Java_com_sun_management_internal_DiagnosticCommandImpl_executeDiagnosticCommand");
}

/* The command's output, or NULL. */
static jstring run(JNIEnv *jni, const char *command) {
    jstring text = (*jni)->NewStringUTF(jni, command);
    jstring output = text ? execute(jni, NULL, text) : NULL;
    (*jni)->ExceptionClear(jni);
    return output;
}

/* Only if the tag is as expected: off, or not named. An output's decorators are set with every change, so
 * they are read first, from a line such as "#0: stdout all=warning,gc=info uptime,level,tags". */
static bool set_level(JNIEnv *jni, const char *level, bool expected_off) {
    jstring list = run(jni, "VM.log list");
    const char *text = list ? (*jni)->GetStringUTFChars(jni, list, NULL) : NULL;
    if (!text)
        return false;
    const char *line = strstr(text, "#0: stdout all=warning");
    char selection[1024];
    char decorators[256];
    char after = '\0';
    bool known =
        line && sscanf(line, "#0: stdout %1023s%c%255s", selection, &after, decorators) == 3 && after == ' ';
    (*jni)->ReleaseStringUTFChars(jni, list, text);
    if (!known || (expected_off ? !strstr(selection, "jvmti=off") : strstr(selection, "jvmti") != NULL))
        return false;
    char command[sizeof decorators + 64];
    (void)snprintf(command, sizeof command, "VM.log output=#0 what=jvmti=%s decorators=%s", level,
                   decorators);
    return run(jni, command) != NULL;
}

void rs_jvmti_log_mute(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (!execute)
        find_command(jvmti, jni);
    muted = execute && set_level(jni, "off", false);
}

void rs_jvmti_log_restore(JNIEnv *jni) {
    muted = muted && !set_level(jni, "warning", true);
}
