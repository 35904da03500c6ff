#include "hotspot/java_thread.h"

#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"
#include "text/long_names.h"

#include <string.h>

/* The first version of JNI that has virtual threads. */
#define JNI_VERSION_OF_19 0x00130000

static jclass plain_thread_class; /* NULL where there are no virtual threads */
static jfieldID name_field;
static jfieldID native_thread_field;
static ptrdiff_t os_thread_offset = -1;
static ptrdiff_t tid_offset = -1;
/* Its store publishes the two offsets above to rs_java_thread_of's load. */
static _Atomic uintptr_t jni_offset;

static void find_fields(JNIEnv *jni) {
    os_thread_offset = rs_vm_offset("JavaThread", "_osthread");
    tid_offset = rs_vm_offset("OSThread", "_thread_id");
    jclass type = rs_vm_boot_class(jni, "java/lang/Thread");
    if (type)
        name_field = (*jni)->GetFieldID(jni, type, "name", "Ljava/lang/String;");
    if (name_field)
        native_thread_field = (*jni)->GetFieldID(jni, type, "eetop", "J");
    if (native_thread_field && (*jni)->GetVersion(jni) >= JNI_VERSION_OF_19)
        plain_thread_class = (*jni)->NewGlobalRef(jni, type);
    (*jni)->ExceptionClear(jni);
}

uintptr_t rs_java_thread_behind(JNIEnv *jni, jobject thread) {
    return (uintptr_t)(*jni)->GetLongField(jni, thread, native_thread_field);
}

bool rs_java_thread_open(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (!native_thread_field)
        find_fields(jni);
    if (!native_thread_field)
        return false;
    /* A thread's JNIEnv is a part of its JavaThread. */
    jthread self = NULL;
    if (os_thread_offset >= 0 && tid_offset >= 0 &&
        (*jvmti)->GetCurrentThread(jvmti, &self) == JVMTI_ERROR_NONE && self) {
        uintptr_t offset = (uintptr_t)jni - rs_java_thread_behind(jni, self);
        if (offset < rs_vm_size("JavaThread"))
            jni_offset = offset;
    }
    return true;
}

uintptr_t rs_java_thread_of(const JNIEnv *jni) {
    uintptr_t offset = jni_offset;
    return offset ? (uintptr_t)jni - offset : 0;
}

int32_t rs_java_thread_own_tid(const JNIEnv *jni) {
    uintptr_t native = rs_java_thread_of(jni);
    return native ? RS_FIELD(int32_t, RS_FIELD(uintptr_t, native, os_thread_offset), tid_offset) : 0;
}

bool rs_java_thread_alive(JNIEnv *jni, jobject thread) {
    return rs_java_thread_behind(jni, thread) != 0;
}

bool rs_java_thread_is_carrier(jvmtiEnv *jvmti, JNIEnv *jni, jobject thread) {
    if (!plain_thread_class)
        return false;
    char *signature = NULL;
    jclass type = (*jni)->GetObjectClass(jni, thread);
    bool carrier = !(*jni)->IsSameObject(jni, type, plain_thread_class) &&
                   (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) == JVMTI_ERROR_NONE &&
                   strcmp(signature, "Ljdk/internal/misc/CarrierThread;") == 0;
    if (signature)
        (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    (*jni)->DeleteLocalRef(jni, type);
    return carrier;
}

int32_t rs_java_thread_tid_at(uintptr_t native) {
    uintptr_t os_thread = 0;
    int32_t tid = 0;
    if (!native || os_thread_offset < 0 || tid_offset < 0 ||
        !rs_read_safely(&os_thread, native + (uintptr_t)os_thread_offset, sizeof os_thread) ||
        !rs_read_safely(&tid, os_thread + (uintptr_t)tid_offset, sizeof tid))
        return 0;
    return tid;
}

int32_t rs_java_thread_tid(JNIEnv *jni, jobject thread) {
    uintptr_t native = rs_java_thread_behind(jni, thread);
    int32_t tid = rs_java_thread_tid_at(native);
    /* The JVM clears the field before it frees what we read. */
    return rs_java_thread_behind(jni, thread) == native ? tid : 0;
}

void rs_java_thread_name(JNIEnv *jni, jobject thread, char *name, size_t size) {
    /* A name can be a whole query. Beyond this, only its end is read. */
    enum { MOST_READ = 4 * RS_NAME_SIZE };
    rs_name_writer writer = rs_name_start(name, size);
    jstring text = (*jni)->GetObjectField(jni, thread, name_field);
    jsize length = text ? (*jni)->GetStringLength(jni, text) : 0;
    for (jsize at = 0, count; at < length; at += count) {
        jchar units[RS_NAME_SIZE];
        at = at >= MOST_READ && length - at > RS_NAME_SIZE ? length - RS_NAME_SIZE : at;
        count = length - at < RS_NAME_SIZE ? length - at : RS_NAME_SIZE;
        (*jni)->GetStringRegion(jni, text, at, count, units);
        /* -Xcheck:jni wants this after any call that may throw. */
        if ((*jni)->ExceptionCheck(jni))
            break;
        /* A surrogate pair stays in one piece. */
        count -= at + count < length && (units[count - 1] & 0xFC00) == 0xD800;
        /* JNI's own UTF-8 is the modified kind, in which a name with an emoji would match no pattern. */
        rs_name_add_utf16(&writer, units, (size_t)count);
    }
    if (text)
        (*jni)->DeleteLocalRef(jni, text);
    rs_name_end(&writer);
}
