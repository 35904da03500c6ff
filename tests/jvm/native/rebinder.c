/* An agent that puts code of its own in front of the JVM's for Thread's native methods. To regionscope that
 * looks like a JVM which keeps a method's code somewhere else. */
#include <dlfcn.h>
#include <jvmti.h>
#include <stddef.h>

typedef jboolean(JNICALL *holds_lock)(JNIEnv *jni, jclass type, jobject object);
typedef jobject(JNICALL *current_thread)(JNIEnv *jni, jclass type);

static holds_lock jvm_holds_lock;
static current_thread jvm_current_thread;

static jboolean JNICALL own_holds_lock(JNIEnv *jni, jclass type, jobject object) {
    return jvm_holds_lock(jni, type, object);
}

static jobject JNICALL own_current_thread(JNIEnv *jni, jclass type) {
    return jvm_current_thread(jni, type);
}

static void JNICALL on_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method, void *address,
                            void **new_address) {
    (void)jvmti, (void)jni, (void)thread, (void)method;
    if (address == (void *)jvm_holds_lock)
        *new_address = (void *)own_holds_lock;
    if (address == (void *)jvm_current_thread)
        *new_address = (void *)own_current_thread;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options, (void)reserved;
    jvmtiEnv *jvmti = NULL;
    jvm_holds_lock = (holds_lock)dlsym(RTLD_DEFAULT, "JVM_HoldsLock");
    jvm_current_thread = (current_thread)dlsym(RTLD_DEFAULT, "JVM_CurrentThread");
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_generate_native_method_bind_events = 1});
    (*jvmti)->SetEventCallbacks(jvmti, &(jvmtiEventCallbacks){.NativeMethodBind = on_bind},
                                sizeof(jvmtiEventCallbacks));
    return (jint)(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND,
                                                    NULL);
}
