/* What HeapLab needs of JNI and JVMTI. It shares no code with the agent, whose answers it checks. */
#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

/* An argument's handle points at a stack slot that holds the object's full address. */
JNIEXPORT jlong JNICALL Java_LabNative_addressOf(JNIEnv *jni, jclass owner, jobject object) {
    (void)jni, (void)owner;
    return object ? *(const jlong *)object : 0;
}

JNIEXPORT jlong JNICALL Java_LabNative_sizeOf(JNIEnv *jni, jclass owner, jobject object) {
    (void)jni, (void)owner;
    jlong size = 0;
    return (*jvmti)->GetObjectSize(jvmti, object, &size) == JVMTI_ERROR_NONE ? size : -1;
}

JNIEXPORT void JNICALL Java_LabNative_holdGlobally(JNIEnv *jni, jclass owner, jobject object) {
    (void)owner;
    (*jni)->NewGlobalRef(jni, object);
}

JNIEXPORT void JNICALL Java_LabNative_holdWeakly(JNIEnv *jni, jclass owner, jobject object) {
    (void)owner;
    (*jni)->NewWeakGlobalRef(jni, object);
}

// NOLINTBEGIN(readability-non-const-parameter): JVMTI fixes the signature.
static jint JNICALL count_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                    jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                                    jlong *referrer_tag, jint length, void *count) {
    (void)kind, (void)info, (void)class_tag, (void)referrer_class_tag, (void)size;
    (void)tag, (void)referrer_tag, (void)length;
    ++*(jlong *)count;
    return JVMTI_VISIT_OBJECTS;
}
// NOLINTEND(readability-non-const-parameter)

/* The cheapest full walk that JVMTI offers: it tags nothing and only counts. */
JNIEXPORT jlong JNICALL Java_LabNative_followReferences(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    const jvmtiCapabilities wanted = {.can_tag_objects = 1};
    const jvmtiHeapCallbacks callbacks = {.heap_reference_callback = count_reference};
    jlong count = 0;
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE ||
        (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, &count) != JVMTI_ERROR_NONE)
        return -1;
    return count;
}
