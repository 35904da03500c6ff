#include "jni/listing.h"

#include <stdbool.h>

#define FRAME_CAPACITY 16

static bool push_frame(JNIEnv *jni) {
    if ((*jni)->PushLocalFrame(jni, FRAME_CAPACITY) == JNI_OK)
        return true;
    (*jni)->ExceptionClear(jni);
    return false;
}

/* Only the innermost frame is counted, so the list's references wait in an outer one, and are gone before
 * that is the innermost again. */
static void each(jvmtiEnv *jvmti, JNIEnv *jni, jvmtiError(JNICALL *list)(jvmtiEnv *, jint *, jobject **),
                 rs_visit *visit, void *argument) {
    jint count = 0;
    jobject *items = NULL;
    if (!push_frame(jni))
        return;
    if (list(jvmti, &count, &items) == JVMTI_ERROR_NONE && push_frame(jni)) {
        for (jint index = 0; index < count; index++) {
            if (push_frame(jni)) {
                visit(items[index], argument);
                (*jni)->PopLocalFrame(jni, NULL);
            }
            (*jni)->DeleteLocalRef(jni, items[index]);
        }
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)items);
    (*jni)->PopLocalFrame(jni, NULL);
}

void rs_each_class(jvmtiEnv *jvmti, JNIEnv *jni, rs_visit *visit, void *argument) {
    each(jvmti, jni, (*jvmti)->GetLoadedClasses, visit, argument);
}

void rs_each_thread(jvmtiEnv *jvmti, JNIEnv *jni, rs_visit *visit, void *argument) {
    each(jvmti, jni, (*jvmti)->GetAllThreads, visit, argument);
}
