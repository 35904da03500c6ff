#include "jni/api.h"

#include "jni/listing.h"

#include <string.h>

#define BRIDGE "Lregionscope/api/Bridge;"

/* The store in rs_api_offer pairs with the loads on Java's threads, and publishes what the callbacks use. */
static const rs_api_callbacks *_Atomic agent;
static _Atomic bool asked_early;

bool rs_api_asked_early(void) {
    return asked_early;
}

void rs_api_offer(const rs_api_callbacks *callbacks) {
    agent = callbacks;
}

static jboolean JNICALL running(JNIEnv *jni, jclass bridge) {
    (void)jni;
    (void)bridge;
    return agent->running();
}

static jobject JNICALL cell_of(JNIEnv *jni, jclass bridge, jthread thread) {
    (void)bridge;
    _Atomic uint8_t *byte = agent->choice(jni, thread);
    return byte ? (*jni)->NewDirectByteBuffer(jni, (void *)byte, 1) : NULL;
}

static jbyte JNICALL choose_virtual(JNIEnv *jni, jclass bridge, jbyte choice) {
    (void)bridge;
    return (jbyte)agent->choose_virtual(jni, (uint8_t)choice);
}

static jboolean JNICALL selected(JNIEnv *jni, jclass bridge, jthread thread) {
    (void)bridge;
    return agent->selected(jni, thread);
}

/* A jar of another version may lack a method; then it stays without an agent. */
JNIEXPORT jboolean JNICALL Java_regionscope_api_Bridge_link(JNIEnv *jni, jclass bridge) {
    static const JNINativeMethod methods[] = {
        {"running", "()Z", __extension__(void *) running},
        {"cellOf", "(Ljava/lang/Thread;)Ljava/nio/ByteBuffer;", __extension__(void *) cell_of},
        {"chooseVirtual", "(B)B", __extension__(void *) choose_virtual},
        {"selected", "(Ljava/lang/Thread;)Z", __extension__(void *) selected}};
    if (!agent) {
        asked_early = true;
        return JNI_FALSE;
    }
    bool linked = (*jni)->RegisterNatives(jni, bridge, methods, sizeof methods / sizeof *methods) == JNI_OK;
    (*jni)->ExceptionClear(jni);
    return linked;
}

typedef struct environments {
    jvmtiEnv *jvmti;
    JNIEnv *jni;
} environments;

static void connect_class(jobject type, void *argument) {
    jvmtiEnv *jvmti = ((environments *)argument)->jvmti;
    JNIEnv *jni = ((environments *)argument)->jni;
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return;
    bool ours = strcmp(signature, BRIDGE) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    if (!ours || !Java_regionscope_api_Bridge_link(jni, type))
        return;
    jmethodID attached = (*jni)->GetStaticMethodID(jni, type, "attached", "()V");
    if (attached)
        (*jni)->CallStaticVoidMethod(jni, type, attached);
    (*jni)->ExceptionClear(jni);
}

void rs_api_connect(jvmtiEnv *jvmti, JNIEnv *jni) {
    rs_each_class(jvmti, jni, connect_class, &(environments){jvmti, jni});
}
