#include "hotspot/class_list.h"

#include "hotspot/layout.h"
#include "hotspot/objects.h"
#include "hotspot/roots.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <stdlib.h>

enum { SPARE_REFERENCES = 1024 };

typedef struct entry {
    uintptr_t owner; /* 0 if it is never unloaded */
    uintptr_t klass;
    uintptr_t slots[2]; /* of its mirror and its resolved constants */
    jclass mirror;
} entry;

typedef struct unit {
    size_t first, end; /* into entries */
    uintptr_t loader_klass;
} unit;

/* One reservation: this, the entries, the units, and the description's classes. */
typedef struct class_list {
    size_t bytes;
    entry *entries;
    unit *units;
} class_list;

static int by_owner(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static uintptr_t loader_klass_of(jvmtiEnv *jvmti, JNIEnv *jni, jclass mirror) {
    jobject loader = NULL;
    if ((*jvmti)->GetClassLoader(jvmti, mirror, &loader) != JVMTI_ERROR_NONE || !loader)
        return 0;
    jclass type = (*jni)->GetObjectClass(jni, loader);
    uintptr_t klass = rs_klass_of(jni, type);
    (*jni)->DeleteLocalRef(jni, type);
    (*jni)->DeleteLocalRef(jni, loader);
    return klass;
}

static bool is_hidden(uintptr_t klass) {
    char name[RS_NAME_SIZE];
    return rs_klass_name(klass, name, sizeof name) && (strchr(name, '/') || strstr(name, "$$Lambda"));
}

static bool is_built_in(uintptr_t loader_klass) {
    static const char *const names[] = {"jdk.internal.loader.ClassLoaders$", "sun.misc.Launcher$"};
    char name[RS_NAME_SIZE];
    bool named = rs_klass_name(loader_klass, name, sizeof name);
    for (size_t i = 0; named && i < RS_COUNT(names); i++) {
        if (strncmp(name, names[i], strlen(names[i])) == 0)
            return true;
    }
    return false;
}

static void forget_lasting_owners(jvmtiEnv *jvmti, JNIEnv *jni, entry *entries, size_t count) {
    uintptr_t boot = rs_class_owner(rs_klass_of(jni, (*jni)->GetObjectClass(jni, entries[0].mirror)));
    qsort(entries, count, sizeof *entries, by_owner);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uintptr_t owner = entries[first].owner;
        bool lasts = !boot || owner == boot ||
                     (!is_hidden(entries[first].klass) &&
                      is_built_in(loader_klass_of(jvmti, jni, entries[first].mirror)));
        for (; end < count && entries[end].owner == owner; end++)
            entries[end].owner = lasts ? 0 : owner;
    }
    qsort(entries, count, sizeof *entries, by_owner);
}

static void visit_unit(const void *units, uint32_t index, bool careful, rs_root_visitor *visitor,
                       void *argument) {
    const class_list *list = units;
    for (size_t i = list->units[index].first; i < list->units[index].end; i++) {
        for (size_t k = 0; k < RS_COUNT(list->entries[i].slots); k++) {
            rs_root root = {rs_root_at(list->entries[i].slots[k], careful), RS_ROOT_CLASS,
                            list->entries[i].klass};
            if (root.address && !visitor(&root, argument))
                return;
        }
    }
}

static const char *read_classes(jvmtiEnv *jvmti, JNIEnv *jni, const jclass *mirrors, size_t count,
                                rs_heap_description *heap) {
    size_t bytes =
        sizeof(class_list) + (count + 1) * (sizeof(entry) + sizeof(unit) + sizeof(rs_loaded_class));
    class_list *list = rs_reserve(bytes);
    if (!list)
        return "there is no memory for the list of classes";
    entry *entries = (entry *)(list + 1);
    *list = (class_list){bytes, entries, (unit *)(entries + count)};
    rs_loaded_class *classes = (rs_loaded_class *)(list->units + count + 1);
    heap->units = list;
    for (size_t i = 0; i < count; i++) {
        uintptr_t klass = rs_klass_of(jni, mirrors[i]);
        if (!klass)
            return "the collector kept moving the classes";
        entries[i] = (entry){.owner = rs_class_owner(klass), .klass = klass, .mirror = mirrors[i]};
        rs_class_root_slots(klass, entries[i].slots);
    }
    forget_lasting_owners(jvmti, jni, entries, count);
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        if (entries[i].owner && (!i || entries[i].owner != entries[i - 1].owner)) {
            bool hidden = is_hidden(entries[i].klass);
            list->units[++last] = (unit){i, i, hidden ? 0 : loader_klass_of(jvmti, jni, entries[i].mirror)};
        }
        list->units[last].end++;
        classes[i] = (rs_loaded_class){entries[i].klass, last};
    }
    heap->classes = classes;
    heap->class_count = count;
    heap->unit_count = last + 1;
    heap->visit_unit = visit_unit;
    return NULL;
}

const char *rs_class_list_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_heap_description *heap) {
    jclass *mirrors = NULL;
    jint count = 0;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &mirrors) != JVMTI_ERROR_NONE)
        return "the JVM did not list its classes";
    /* Only -Xcheck:jni cares: HotSpot's frames grow as needed, and it refuses to promise very large ones. */
    if ((*jni)->EnsureLocalCapacity(jni, count + (jint)rs_thread_count() + SPARE_REFERENCES) != JNI_OK)
        (*jni)->ExceptionClear(jni);
    const char *failure = read_classes(jvmti, jni, mirrors, (size_t)count, heap);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)mirrors);
    return failure;
}

void rs_class_list_free(rs_heap_description *heap) {
    class_list *list = heap->units;
    rs_release(list, list ? list->bytes : 0);
    heap->units = NULL;
}

uintptr_t rs_unit_loader_klass(const rs_heap_description *heap, uint32_t index) {
    const class_list *list = heap->units;
    return list->units[index].loader_klass;
}
