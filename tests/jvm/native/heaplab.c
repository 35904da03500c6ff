/* What HeapLab needs of JNI and JVMTI. It shares no code with the agent, whose answers it checks. */
#include <jvmti.h>
#include <string.h>
#include <sys/mman.h>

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

JNIEXPORT jlong JNICALL Java_LabNative_lockMemory(JNIEnv *jni, jclass owner, jint flags) {
    (void)jni, (void)owner;
    return mlockall(flags);
}

static jvmtiIterationControl JNICALL tag_instance(jlong class_tag, jlong size, jlong *tag, void *wanted) {
    (void)class_tag, (void)size;
    *tag = *(const jlong *)wanted;
    return JVMTI_ITERATION_CONTINUE;
}

static jlong set_to_null(JNIEnv *jni, jclass type, jfieldID field) {
    enum { STATIC = 8 };
    static jlong tag;
    jint modifiers = 0;
    (*jvmti)->GetFieldModifiers(jvmti, type, field, &modifiers);
    if (modifiers & STATIC) {
        (*jni)->SetStaticObjectField(jni, type, field, NULL);
        return 1;
    }
    jobject *instances = NULL;
    jint count = 0;
    tag++;
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = 1});
    (*jvmti)->IterateOverInstancesOfClass(jvmti, type, JVMTI_HEAP_OBJECT_EITHER, tag_instance, &tag);
    (*jvmti)->GetObjectsWithTags(jvmti, 1, &tag, &count, &instances, NULL);
    for (jint i = 0; i < count; i++)
        (*jni)->SetObjectField(jni, instances[i], field, NULL);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)instances);
    return count;
}

static jfieldID find_field(jclass type, const char *wanted) {
    jfieldID *fields = NULL;
    jfieldID found = NULL;
    jint count = 0;
    (*jvmti)->GetClassFields(jvmti, type, &count, &fields);
    for (jint i = 0; i < count; i++) {
        char *name = NULL;
        (*jvmti)->GetFieldName(jvmti, type, fields[i], &name, NULL, NULL);
        found = strcmp(name, wanted) == 0 ? fields[i] : found;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
    return found;
}

JNIEXPORT jlong JNICALL Java_LabNative_setToNull(JNIEnv *jni, jclass owner, jstring signature, jstring name) {
    (void)owner;
    const char *wanted = (*jni)->GetStringUTFChars(jni, signature, NULL);
    const char *field_name = (*jni)->GetStringUTFChars(jni, name, NULL);
    jclass *classes = NULL;
    jint count = 0;
    jlong changed = 0;
    (*jvmti)->GetLoadedClasses(jvmti, &count, &classes);
    for (jint i = 0; i < count; i++) {
        char *text = NULL;
        (*jvmti)->GetClassSignature(jvmti, classes[i], &text, NULL);
        jfieldID field = strcmp(text, wanted) == 0 ? find_field(classes[i], field_name) : NULL;
        changed += field ? set_to_null(jni, classes[i], field) : 0;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
    (*jni)->ReleaseStringUTFChars(jni, signature, wanted);
    (*jni)->ReleaseStringUTFChars(jni, name, field_name);
    return changed;
}
