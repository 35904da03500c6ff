/* For RootsNative: roots that only JNI can make, and a way to stop a thread in the middle of its work. */
#include <jvmti.h>

JNIEXPORT void JNICALL Java_RootsNative_enterMonitor(JNIEnv *jni, jclass type, jobject object) {
    (void)type;
    (*jni)->MonitorEnter(jni, object);
}

JNIEXPORT void JNICALL Java_RootsNative_holdLocally(JNIEnv *jni, jclass type, jobject supplier,
                                                    jobject task) {
    (void)type;
    jmethodID get =
        (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, supplier), "get", "()Ljava/lang/Object;");
    jmethodID run = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, task), "run", "()V");
    (*jni)->CallObjectMethod(jni, supplier, get);
    (*jni)->PushLocalFrame(jni, 1);
    (*jni)->CallVoidMethod(jni, task, run);
    (*jni)->PopLocalFrame(jni, NULL);
}

JNIEXPORT jboolean JNICALL Java_RootsNative_suspendInJava(JNIEnv *jni, jclass type, jthread thread) {
    (void)type;
    static jvmtiEnv *jvmti;
    JavaVM *vm = NULL;
    if (!jvmti && (*jni)->GetJavaVM(jni, &vm) == JNI_OK &&
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK)
        (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_suspend = 1});
    jint state = 0;
    if (!jvmti || (*jvmti)->SuspendThread(jvmti, thread) != JVMTI_ERROR_NONE)
        return JNI_FALSE;
    (*jvmti)->GetThreadState(jvmti, thread, &state);
    /* Inside a critical section it would keep the collector from running. */
    if (state & JVMTI_THREAD_STATE_IN_NATIVE)
        (*jvmti)->ResumeThread(jvmti, thread);
    return !(state & JVMTI_THREAD_STATE_IN_NATIVE);
}
