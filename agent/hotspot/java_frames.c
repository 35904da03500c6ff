#include "hotspot/java_frames.h"

#include "snapshot/common.h"
#include "text/long_names.h"

#include <stdio.h>
#include <string.h>

bool rs_java_class_name(jvmtiEnv *jvmti, jclass type, char *name, size_t size) {
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    /* "Ljava/lang/String;" loses its ends. A dot in a signature comes before a hidden class's suffix. */
    bool plain = signature[0] == 'L';
    rs_name_copy_bytes(name, size, signature + plain, strlen(signature) - (plain ? 2 : 0));
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '/' ? '.' : *letter == '.' ? '/' : *letter);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return true;
}

/* 0 for a native method, or a class that was compiled without lines. The table is in no particular order. */
static int line_of(jvmtiEnv *jvmti, const jvmtiFrameInfo *frame) {
    jint count = 0;
    jvmtiLineNumberEntry *table = NULL;
    jvmtiError error = (*jvmti)->GetLineNumberTable(jvmti, frame->method, &count, &table);
    if (error == JVMTI_ERROR_MUST_POSSESS_CAPABILITY) {
        /* Any number of agents may have this one. */
        (void)(*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_get_line_numbers = 1});
        error = (*jvmti)->GetLineNumberTable(jvmti, frame->method, &count, &table);
    }
    if (error != JVMTI_ERROR_NONE)
        return 0;
    jvmtiLineNumberEntry best = {.start_location = -1};
    for (jint i = 0; i < count; i++)
        if (table[i].start_location <= frame->location && table[i].start_location > best.start_location)
            best = table[i];
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)table);
    return best.line_number;
}

void rs_frame_name(jvmtiEnv *jvmti, JNIEnv *jni, const jvmtiFrameInfo *frame, char *name, size_t size) {
    jclass type = NULL;
    char *method = NULL;
    char class_name[RS_NAME_SIZE];
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, frame->method, &type) == JVMTI_ERROR_NONE &&
        rs_java_class_name(jvmti, type, class_name, sizeof class_name) &&
        (*jvmti)->GetMethodName(jvmti, frame->method, &method, NULL, NULL) == JVMTI_ERROR_NONE) {
        int line = line_of(jvmti, frame);
        char number[16];
        (void)snprintf(number, sizeof number, ":%d", line);
        RS_NAME_JOIN(name, size, class_name, ".", method, line ? number : "");
        (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)method);
    } else {
        (void)snprintf(name, size, "(unknown)");
    }
    if (type)
        (*jni)->DeleteLocalRef(jni, type);
}
