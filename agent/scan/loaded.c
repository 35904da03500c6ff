#include "scan/loaded.h"

#include "hotspot/roots.h"

enum { SPARE_REFERENCES = 1024 };

const char *rs_mark_open_loaded(rs_context *context, rs_mark *mark, uint32_t workers, bool concurrent) {
    JNIEnv *jni = context->jni;
    jclass *classes = NULL;
    jint count = 0;
    if ((*context->jvmti)->GetLoadedClasses(context->jvmti, &count, &classes) != JVMTI_ERROR_NONE)
        return "the JVM did not list its classes";
    /* Only -Xcheck:jni cares: HotSpot's frames grow as needed, and it refuses to promise very large ones. */
    if ((*jni)->EnsureLocalCapacity(jni, count + (jint)rs_thread_count() + SPARE_REFERENCES) != JNI_OK)
        (*jni)->ExceptionClear(jni);
    size_t bytes = (size_t)count * sizeof(uintptr_t);
    uintptr_t *klasses = rs_reserve(bytes);
    size_t known = 0;
    bool whole = klasses != NULL;
    for (jint i = 0; whole && i < count; i++) {
        klasses[known] = rs_klass_of(jni, classes[i]);
        whole = klasses[known++] != 0;
    }
    (*context->jvmti)->Deallocate(context->jvmti, (unsigned char *)classes);
    bool opened = whole && rs_mark_open(mark, workers, concurrent, klasses, known);
    rs_release(klasses, bytes);
    if (klasses && !whole)
        return "the collector kept moving the classes";
    return opened ? NULL : "there is no memory for the marks";
}
