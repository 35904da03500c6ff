#include "hotspot/direct_memory.h"

#include "hotspot/vmstructs.h"
#include "jni/listing.h"

#include <string.h>

#define ATOMIC_LONG "Ljava/util/concurrent/atomic/AtomicLong;"
#define NETTY_CLASS "/util/internal/PlatformDependent;"

enum { JDK, MOST_COUNTS = 8 };

typedef struct count {
    jweak type; /* weak, so that an application that has Netty can be unloaded */
    jfieldID used, limit;
} count;

static count counts[MOST_COUNTS];
static jfieldID atomic_value;

static bool is_initialised(jvmtiEnv *jvmti, jclass type) {
    jint status = 0;
    return (*jvmti)->GetClassStatus(jvmti, type, &status) == JVMTI_ERROR_NONE &&
           status & JVMTI_CLASS_STATUS_INITIALIZED;
}

/* GetStaticFieldID would throw for a name that is not there, which needs room in the heap. */
static jfieldID field_named(jvmtiEnv *jvmti, jclass type, const char *name, const char *other_name,
                            const char *signature) {
    jint field_count = 0;
    jfieldID *fields = NULL;
    jfieldID found = NULL;
    if ((*jvmti)->GetClassFields(jvmti, type, &field_count, &fields) != JVMTI_ERROR_NONE)
        return NULL;
    for (jint i = 0; i < field_count && !found; i++) {
        char *its_name = NULL;
        char *its_signature = NULL;
        if ((*jvmti)->GetFieldName(jvmti, type, fields[i], &its_name, &its_signature, NULL) ==
                JVMTI_ERROR_NONE &&
            (strcmp(its_name, name) == 0 || strcmp(its_name, other_name) == 0) &&
            strcmp(its_signature, signature) == 0)
            found = fields[i];
        (*jvmti)->Deallocate(jvmti, (unsigned char *)its_name);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)its_signature);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
    return found;
}

static void consider_class(jobject type, void *argument) {
    jvmtiEnv *jvmti = ((void **)argument)[0];
    JNIEnv *jni = ((void **)argument)[1];
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return;
    bool is_netty = signature[0] == 'L' && strstr(signature, NETTY_CLASS);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    count *place = counts + JDK + 1;
    while (is_netty && place < counts + MOST_COUNTS && place->type)
        place++;
    if (is_netty && place < counts + MOST_COUNTS && is_initialised(jvmti, type))
        *place = (count){(*jni)->NewWeakGlobalRef(jni, type),
                         field_named(jvmti, type, "DIRECT_MEMORY_COUNTER", "", ATOMIC_LONG),
                         field_named(jvmti, type, "DIRECT_MEMORY_LIMIT", "", "J")};
}

static void forget_from(JNIEnv *jni, size_t first) {
    for (size_t i = first; i < MOST_COUNTS; i++) {
        if (counts[i].type)
            (*jni)->DeleteWeakGlobalRef(jni, counts[i].type);
        counts[i] = (count){0};
    }
}

void rs_direct_memory_find_netty(jvmtiEnv *jvmti, JNIEnv *jni) {
    forget_from(jni, JDK + 1);
    rs_each_class(jvmti, jni, consider_class, (void *[]){jvmti, jni});
}

void rs_direct_memory_close(JNIEnv *jni) {
    forget_from(jni, JDK);
}

/* False if the class is not as expected. Until the first direct buffer it may not be initialised. */
static bool find_jdk_count(jvmtiEnv *jvmti, JNIEnv *jni) {
    count *own = &counts[JDK];
    if (!own->type) {
        jclass type = rs_vm_boot_class(jni, "java/nio/Bits");
        own->type = type ? (*jni)->NewWeakGlobalRef(jni, type) : NULL;
    }
    jclass type = own->type && !own->used ? (*jni)->NewLocalRef(jni, own->type) : NULL;
    if (!type || !is_initialised(jvmti, type))
        return own->type;
    own->used = field_named(jvmti, type, "TOTAL_CAPACITY", "totalCapacity", ATOMIC_LONG);
    own->limit = field_named(jvmti, type, "MAX_MEMORY", "maxMemory", "J");
    return own->used && own->limit;
}

static rs_gauge read_count(jvmtiEnv *jvmti, JNIEnv *jni, const count *source) {
    jclass type = source->used && source->limit ? (*jni)->NewLocalRef(jni, source->type) : NULL;
    jobject atomic = type ? (*jni)->GetStaticObjectField(jni, type, source->used) : NULL;
    if (atomic && !atomic_value)
        atomic_value = field_named(jvmti, (*jni)->GetObjectClass(jni, atomic), "value", "", "J");
    if (!atomic || !atomic_value)
        return (rs_gauge){0, RS_UNKNOWN, NULL};
    return (rs_gauge){(*jni)->GetLongField(jni, atomic, atomic_value),
                      (*jni)->GetStaticLongField(jni, type, source->limit), NULL};
}

rs_gauge rs_direct_memory_gauge(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (!find_jdk_count(jvmti, jni))
        return RS_UNKNOWN_GAUGE;
    int64_t used = 0;
    int64_t room = INT64_MAX;
    for (size_t i = 0; i < MOST_COUNTS && counts[i].type; i++) {
        rs_gauge one = read_count(jvmti, jni, &counts[i]);
        used += one.used;
        /* The JDK's field has its true value only from the first buffer on. */
        if (one.used > 0 && one.limit > 0 && one.limit - one.used < room)
            room = one.limit - one.used;
    }
    return (rs_gauge){used, room < INT64_MAX - used ? used + room : RS_UNKNOWN, "-XX:MaxDirectMemorySize"};
}
