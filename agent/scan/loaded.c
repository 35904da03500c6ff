#include "scan/loaded.h"

#include "hotspot/roots.h"
#include "mark/marks.h"

#include <stdlib.h>

enum { SPARE_REFERENCES = 1024 };

static int by_owner(const void *left, const void *right) {
    const rs_loaded *a = left;
    const rs_loaded *b = right;
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static const char *read_classes(rs_mark *mark, JNIEnv *jni, const jclass *classes) {
    uintptr_t boot = rs_class_owner(rs_klass_of(jni, (*jni)->GetObjectClass(jni, classes[0])));
    for (size_t i = 0; i < mark->loaded_count; i++) {
        rs_loaded *loaded = &mark->loaded[i];
        uintptr_t klass = rs_klass_of(jni, classes[i]);
        if (!klass)
            return "the collector kept moving the classes";
        if (*mark->interrupt)
            return "the agent is stopping";
        rs_class_root_slots(klass, loaded->slots);
        if (mark->cache)
            continue;
        /* Better now than in the pause. */
        loaded->class = rs_classes_learn(&mark->classes,
                                         (klass - rs_heap_layout.klass_base) >> rs_heap_layout.klass_shift);
        /* The pause reads the slots plainly. */
        if (!loaded->class && !rs_shape_read(klass, &(rs_shape){0}))
            return "a loaded class failed the layout self-check";
        uintptr_t owner = rs_class_owner(klass);
        loaded->owner = boot && owner != boot ? owner : 0;
        mark->permanent_count += !loaded->owner;
    }
    qsort(mark->loaded, mark->loaded_count, sizeof *mark->loaded, by_owner);
    return NULL;
}

const char *rs_mark_open_loaded(rs_context *context, rs_mark *mark, uint32_t workers, bool concurrent) {
    JNIEnv *jni = context->jni;
    jclass *classes = NULL;
    jint count = 0;
    if ((*context->jvmti)->GetLoadedClasses(context->jvmti, &count, &classes) != JVMTI_ERROR_NONE)
        return "the JVM did not list its classes";
    /* Only -Xcheck:jni cares: HotSpot's frames grow as needed, and it refuses to promise very large ones. */
    if ((*jni)->EnsureLocalCapacity(jni, count + (jint)rs_thread_count() + SPARE_REFERENCES) != JNI_OK)
        (*jni)->ExceptionClear(jni);
    const char *failure = rs_mark_open(mark, workers, concurrent, (size_t)count)
                              ? read_classes(mark, jni, classes)
                              : "there is no memory for the marks";
    (*context->jvmti)->Deallocate(context->jvmti, (unsigned char *)classes);
    return failure;
}

void rs_mark_loaded(rs_worker *worker, size_t first, size_t end) {
    for (size_t i = first; i < end && rs_mark_running(worker->mark); i++) {
        rs_loaded *loaded = &worker->mark->loaded[i];
        loaded->taken = true;
        for (size_t k = 0; k < RS_COUNT(loaded->slots); k++) {
            uintptr_t address = rs_root_at(loaded->slots[k], false);
            if (address)
                rs_mark_root(address, worker);
        }
    }
}

static bool is_reached(const rs_mark *mark, const rs_loaded *loaded) {
    for (uint32_t i = 0; loaded->class && i < mark->worker_count; i++) {
        if (__atomic_load_n(&mark->workers[i].objects[loaded->class->id], __ATOMIC_RELAXED))
            return true;
    }
    uint64_t mirror = rs_root_at(loaded->slots[0], false) - mark->map.base;
    return mirror < mark->map.span && rs_pair_at(&mark->map, mirror);
}

bool rs_mark_reached_owners(rs_worker *worker) {
    const rs_mark *mark = worker->mark;
    bool any = false;
    for (size_t first = mark->permanent_count, end = first; first < mark->loaded_count; first = end) {
        bool reached = false;
        for (; end < mark->loaded_count && mark->loaded[end].owner == mark->loaded[first].owner; end++)
            reached = reached || (!mark->loaded[end].taken && is_reached(mark, &mark->loaded[end]));
        if (reached)
            rs_mark_loaded(worker, first, end);
        any |= reached;
    }
    return any;
}
