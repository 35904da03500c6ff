#include "hotspot/class_origins.h"

#include "snapshot/application.h"
#include "snapshot/common.h"

#include <stdio.h>
#include <string.h>

enum { SPARE_REFERENCES = 32 };

typedef struct search {
    jvmtiEnv *jvmti;
    JNIEnv *jni;
    rs_origin_visitor *visitor;
    void *argument;
    jfieldID domain_field; /* from JDK 25 */
    jmethodID domain_method;
    jobject last_domain; /* the classes of one jar or folder mostly come together */
    bool last_was_folder;
} search;

/* Deletes the reference to the object. NULL if that is NULL, or has no such field. */
static jobject follow(JNIEnv *jni, jobject object, const char *name, const char *signature) {
    jclass type = object ? (*jni)->GetObjectClass(jni, object) : NULL;
    jfieldID field = type ? (*jni)->GetFieldID(jni, type, name, signature) : NULL;
    (*jni)->ExceptionClear(jni);
    jobject value = field ? (*jni)->GetObjectField(jni, object, field) : NULL;
    (*jni)->DeleteLocalRef(jni, type);
    (*jni)->DeleteLocalRef(jni, object);
    return value;
}

/* A jar within a jar ends in ".jar!/". */
static bool names_folder(const char *path) {
    size_t length = strlen(path);
    return length && path[length - 1] == '/' && !strstr(path + (length < 6 ? 0 : length - 6), ".jar!/");
}

static bool is_from_folder(search *state, jclass type) {
    JNIEnv *jni = state->jni;
    jobject domain = state->domain_field ? (*jni)->GetObjectField(jni, type, state->domain_field)
                                         : (*jni)->CallObjectMethod(jni, type, state->domain_method);
    (*jni)->ExceptionClear(jni);
    if (!domain)
        return false;
    if (!(*jni)->IsSameObject(jni, domain, state->last_domain)) {
        jobject source =
            follow(jni, (*jni)->NewLocalRef(jni, domain), "codesource", "Ljava/security/CodeSource;");
        jstring path =
            follow(jni, follow(jni, source, "location", "Ljava/net/URL;"), "path", "Ljava/lang/String;");
        const char *text = path ? (*jni)->GetStringUTFChars(jni, path, NULL) : NULL;
        (*jni)->ExceptionClear(jni);
        state->last_was_folder = text && names_folder(text);
        if (text)
            (*jni)->ReleaseStringUTFChars(jni, path, text);
        (*jni)->DeleteLocalRef(jni, path);
    }
    (*jni)->DeleteLocalRef(jni, state->last_domain);
    state->last_domain = domain;
    return state->last_was_folder;
}

/* False for an array. */
static bool read_name(jvmtiEnv *jvmti, jclass type, char name[RS_NAME_SIZE]) {
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool plain = signature[0] == 'L';
    /* A hidden class has its address after a dot. */
    (void)snprintf(name, RS_NAME_SIZE, "%.*s", (int)strcspn(signature + 1, ".;"), signature + 1);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return plain;
}

/* Asking for a field would initialise the launcher's class, if it were not yet. */
static void visit_main_class(const search *state, jclass launcher) {
    JNIEnv *jni = state->jni;
    char name[RS_NAME_SIZE];
    jint status = 0;
    (void)(*state->jvmti)->GetClassStatus(state->jvmti, launcher, &status);
    jfieldID field = status & JVMTI_CLASS_STATUS_INITIALIZED
                         ? (*jni)->GetStaticFieldID(jni, launcher, "appClass", "Ljava/lang/Class;")
                         : NULL;
    (*jni)->ExceptionClear(jni);
    jclass main_class = field ? (*jni)->GetStaticObjectField(jni, launcher, field) : NULL;
    if (main_class && read_name(state->jvmti, main_class, name))
        state->visitor(name, RS_ORIGIN_MAIN, state->argument);
}

static void visit_classes(search *state, const jclass *types, jint count) {
    JNIEnv *jni = state->jni;
    jclass class_class = (*jni)->GetObjectClass(jni, types[0]);
    state->domain_method =
        (*jni)->GetMethodID(jni, class_class, "getProtectionDomain0", "()Ljava/security/ProtectionDomain;");
    (*jni)->ExceptionClear(jni);
    if (!state->domain_method)
        state->domain_field =
            (*jni)->GetFieldID(jni, class_class, "protectionDomain", "Ljava/security/ProtectionDomain;");
    (*jni)->ExceptionClear(jni);
    for (jint i = 0; i < count && (state->domain_field || state->domain_method); i++) {
        char name[RS_NAME_SIZE];
        if (!read_name(state->jvmti, types[i], name))
            continue;
        if (strcmp(name, "sun.launcher.LauncherHelper") == 0)
            visit_main_class(state, types[i]);
        else if (!rs_belongs_to_jdk(name) && is_from_folder(state, types[i]))
            state->visitor(name, RS_ORIGIN_FOLDER, state->argument);
    }
}

void rs_visit_class_origins(jvmtiEnv *jvmti, JNIEnv *jni, rs_origin_visitor *visitor, void *argument) {
    jclass *types = NULL;
    jint count = 0;
    if ((*jni)->PushLocalFrame(jni, SPARE_REFERENCES) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return;
    }
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &types) == JVMTI_ERROR_NONE) {
        /* Only -Xcheck:jni cares. */
        (void)(*jni)->EnsureLocalCapacity(jni, count + SPARE_REFERENCES);
        (*jni)->ExceptionClear(jni);
        visit_classes(&(search){.jvmti = jvmti, .jni = jni, .visitor = visitor, .argument = argument}, types,
                      count);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)types);
    }
    (*jni)->PopLocalFrame(jni, NULL);
}
