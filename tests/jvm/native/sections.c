/* The native side of Sections.java: critical sections of every shape, and another tool's hook. */
#include <jvmti.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

static _Atomic int holding, let_go;
static _Atomic intptr_t distance;

static void wait_for_release(void) {
    holding = 1;
    while (!let_go)
        usleep(1000);
    let_go = 0;
}

/* Bound by RegisterNatives, so no symbol gives its Java name away. */
static void JNICALL hold(JNIEnv *jni, jclass type, jarray first, jarray second) {
    (void)type;
    char *one = (*jni)->GetPrimitiveArrayCritical(jni, first, NULL);
    char *other = (*jni)->GetPrimitiveArrayCritical(jni, second, NULL);
    distance = other - one;
    wait_for_release();
    (*jni)->ReleasePrimitiveArrayCritical(jni, first, one, 0);
    (*jni)->ReleasePrimitiveArrayCritical(jni, second, other, 0);
    holding = 0;
}

JNIEXPORT void JNICALL Java_Sections_register(JNIEnv *jni, jclass type) {
    (*jni)->RegisterNatives(jni, type, &(JNINativeMethod){"hold", "([B[B)V", __extension__(void *) hold}, 1);
}

JNIEXPORT jboolean JNICALL Java_Sections_holding(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    return (jboolean)holding;
}

JNIEXPORT jlong JNICALL Java_Sections_distance(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    return distance;
}

JNIEXPORT void JNICALL Java_Sections_letGo(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    let_go = 1;
}

JNIEXPORT jint JNICALL Java_Sections_first(JNIEnv *jni, jclass type, jarray array) {
    (void)type;
    jbyte *bytes = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
    jint first = (uint8_t)bytes[0];
    (*jni)->ReleasePrimitiveArrayCritical(jni, array, bytes, JNI_ABORT);
    return first;
}

JNIEXPORT jint JNICALL Java_Sections_letter(JNIEnv *jni, jclass type, jstring string) {
    (void)type;
    const jchar *letters = (*jni)->GetStringCritical(jni, string, NULL);
    jint first = letters[0];
    (*jni)->ReleaseStringCritical(jni, string, letters);
    return first;
}

JNIEXPORT void JNICALL Java_Sections_nest(JNIEnv *jni, jclass type, jarray array) {
    (void)type;
    enum { DEPTH = 20 };
    void *held[DEPTH];
    for (int level = 0; level < DEPTH; level++)
        held[level] = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
    for (int level = 0; level < DEPTH; level++)
        (*jni)->ReleasePrimitiveArrayCritical(jni, array, held[level], JNI_ABORT);
}

JNIEXPORT void JNICALL Java_Sections_linger(JNIEnv *jni, jclass type, jarray array, jint millis) {
    (void)type;
    void *bytes = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
    usleep((useconds_t)millis * 1000);
    (*jni)->ReleasePrimitiveArrayCritical(jni, array, bytes, JNI_ABORT);
}

JNIEXPORT void JNICALL Java_Sections_empty(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
}

static void *(JNICALL *next_get)(JNIEnv *, jarray, jboolean *);
static _Atomic jlong hooked_calls;

static void *JNICALL counting_get(JNIEnv *jni, jarray array, jboolean *is_copy) {
    hooked_calls++;
    return next_get(jni, array, is_copy);
}

JNIEXPORT void JNICALL Java_Sections_hook(JNIEnv *jni, jclass type) {
    (void)type;
    JavaVM *vm = NULL;
    jvmtiEnv *jvmti = NULL;
    jniNativeInterface *table = NULL;
    (*jni)->GetJavaVM(jni, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->GetJNIFunctionTable(jvmti, &table);
    next_get = table->GetPrimitiveArrayCritical;
    table->GetPrimitiveArrayCritical = counting_get;
    (*jvmti)->SetJNIFunctionTable(jvmti, table);
}

JNIEXPORT jlong JNICALL Java_Sections_hookedCalls(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    return hooked_calls;
}

JNIEXPORT jlong JNICALL Java_Sections_tableEntry(JNIEnv *jni, jclass type) {
    (void)type;
    return (jlong)(intptr_t)(*jni)->GetPrimitiveArrayCritical;
}
