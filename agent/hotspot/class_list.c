#include "hotspot/class_list.h"

#include "hotspot/flags.h"
#include "hotspot/layout.h"
#include "hotspot/layout_probe.h"
#include "hotspot/loader_data.h"
#include "hotspot/objects.h"
#include "hotspot/root_relay.h"
#include "hotspot/stacks.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <stdlib.h>

enum { SPARE_REFERENCES = 1024, AT_ONCE = RS_KLASSES_AT_ONCE, MOST_UNLISTED = 1 << 20 };

typedef struct entry {
    uintptr_t data; /* the JVM's record of its loader */
    uintptr_t klass;
    jclass mirror;
} entry;

/* The entries that share a record. */
typedef struct group {
    uintptr_t data;
    uint32_t first, end;
    uint32_t unit;
    uintptr_t loader_klass;
} group;

/* One reservation: this, the arrays below, and the description's classes. */
typedef struct class_list {
    size_t bytes;
    entry *entries; /* by record, then by class */
    group *groups;  /* by record */
    uint32_t group_count;
    uint32_t *group_of_unit;
    bool unloads; /* without it every unit's roots are those of unit 0 too */
} class_list;

/* That of the marking under way: there is never more than one. */
static const class_list *_Atomic current;

static int compare(uintptr_t left, uintptr_t right) {
    return (left > right) - (left < right);
}

static int by_record_and_class(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->data != b->data ? compare(a->data, b->data) : compare(a->klass, b->klass);
}

static int by_record(const void *left, const void *right) {
    return compare(((const group *)left)->data, ((const group *)right)->data);
}

static size_t piece_of(size_t rest) {
    return rest < AT_ONCE ? rest : AT_ONCE;
}

static bool read_entries(JNIEnv *jni, const jclass *mirrors, size_t count, entry *entries) {
    uintptr_t klasses[AT_ONCE];
    rs_read reads[AT_ONCE];
    if (!rs_klasses_of(jni, mirrors, count, klasses))
        return false;
    for (size_t i = 0; i < count; i++) {
        entries[i] = (entry){.klass = klasses[i], .mirror = mirrors[i]};
        reads[i] = (rs_read){&entries[i].data, rs_loader_data_slot(klasses[i]), sizeof(uintptr_t), false};
    }
    rs_read_batch(reads, count);
    for (size_t i = 0; i < count; i++) {
        if (!entries[i].data)
            return false;
    }
    return true;
}

/* The class of a group's loader; NULL for the boot loader, and for the record of one class. */
static jclass loader_class(jvmtiEnv *jvmti, JNIEnv *jni, const class_list *list, const group *classes) {
    rs_loader_data data;
    jobject loader = NULL;
    if (!rs_loader_data_read(classes->data, false, &data) || data.for_one_class ||
        (*jvmti)->GetClassLoader(jvmti, list->entries[classes->first].mirror, &loader) != JVMTI_ERROR_NONE ||
        !loader)
        return NULL;
    jclass type = (*jni)->GetObjectClass(jni, loader);
    (*jni)->DeleteLocalRef(jni, loader);
    return type;
}

static bool read_loader_klasses(jvmtiEnv *jvmti, JNIEnv *jni, const class_list *list, group *groups,
                                size_t count) {
    jclass types[AT_ONCE];
    uintptr_t klasses[AT_ONCE];
    group *asking[AT_ONCE];
    size_t asked = 0;
    for (size_t i = 0; i < count; i++) {
        asking[asked] = &groups[i];
        types[asked] = loader_class(jvmti, jni, list, &groups[i]);
        asked += types[asked] != NULL;
    }
    bool read = rs_klasses_of(jni, types, asked, klasses);
    for (size_t i = 0; i < asked; i++) {
        asking[i]->loader_klass = read ? klasses[i] : 0;
        (*jni)->DeleteLocalRef(jni, types[i]);
    }
    return read;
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

/* Returns the number of units. */
static uint32_t number_units(class_list *list) {
    enum { REMEMBERED = 61 };
    uintptr_t others[REMEMBERED] = {0}; /* some classes of loaders that are not built in */
    uint32_t count = 1;
    for (uint32_t i = 0; i < list->group_count; i++) {
        group *classes = &list->groups[i];
        uintptr_t *other = &others[classes->loader_klass % REMEMBERED];
        if (classes->data == rs_boot_loader_data() ||
            (classes->loader_klass && *other != classes->loader_klass && is_built_in(classes->loader_klass)))
            continue;
        *other = classes->loader_klass ? classes->loader_klass : *other;
        classes->unit = count;
        list->group_of_unit[count++] = i;
    }
    return count;
}

static bool visit_listed_mirrors(const entry *entries, size_t count, bool careful, rs_root_relay *relay) {
    uintptr_t mirrors[AT_ONCE];
    rs_read reads[AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        mirrors[i] = careful ? 0 : *(const uintptr_t *)(entries[i].klass + rs_mirror_offset());
        reads[i] = (rs_read){&mirrors[i], entries[i].klass + rs_mirror_offset(), sizeof *mirrors, false};
    }
    rs_read_batch(reads, careful ? count : 0);
    for (size_t i = 0; i < count; i++) {
        if (mirrors[i] && !rs_relay_root(mirrors[i], relay))
            return false;
    }
    return true;
}

/* Those of a record's classes that are newer than the listed ones. */
static bool visit_new_mirrors(entry newest, const entry *listed, size_t count, rs_root_relay *relay) {
    for (int i = 0; newest.klass && i < MOST_UNLISTED; i++, newest.klass = rs_older_class(newest.klass)) {
        if (bsearch(&newest, listed, count, sizeof newest, by_record_and_class))
            break;
        uintptr_t mirror = rs_word_at(newest.klass + rs_mirror_offset());
        if (mirror && !rs_relay_root(mirror, relay))
            return false;
    }
    return true;
}

static bool visit_record(const class_list *list, const group *classes, const rs_loader_data *data,
                         bool careful, rs_root_relay *relay) {
    if (!rs_loader_data_visit(data, careful, rs_relay_root, relay))
        return false;
    if (!rs_mirror_offset())
        return true;
    for (size_t at = classes->first; at < classes->end; at += AT_ONCE) {
        if (!visit_listed_mirrors(&list->entries[at], piece_of(classes->end - at), careful, relay))
            return false;
    }
    return visit_new_mirrors((entry){.data = classes->data, .klass = data->newest},
                             &list->entries[classes->first], classes->end - classes->first, relay);
}

static bool visit_group(const class_list *list, const group *classes, bool careful, rs_root_relay *relay) {
    rs_loader_data data;
    relay->root.owner = list->entries[classes->first].klass;
    return !rs_loader_data_read(classes->data, careful, &data) ||
           visit_record(list, classes, &data, careful, relay);
}

static void visit_unit(const void *units, uint32_t unit, bool careful, rs_root_visitor *visitor,
                       void *argument) {
    const class_list *list = units;
    rs_root_relay relay = {{.kind = RS_ROOT_CLASS}, visitor, argument};
    if (unit)
        visit_group(list, &list->groups[list->group_of_unit[unit]], careful, &relay);
    for (uint32_t i = 0; !unit && i < list->group_count; i++) {
        if ((!list->groups[i].unit || !list->unloads) &&
            !visit_group(list, &list->groups[i], careful, &relay))
            return;
    }
}

bool rs_guess_unlisted_loaders(bool in_safepoint, rs_root_visitor *visitor, void *argument) {
    const class_list *list = current;
    rs_root_relay relay = {{.kind = RS_ROOT_CLASS}, visitor, argument};
    rs_loader_data data = {.next = list ? rs_newest_loader_data() : 0};
    for (int i = 0; data.next && i < MOST_UNLISTED; i++) {
        const group wanted = {.data = data.next};
        bool listed = bsearch(&wanted, list->groups, list->group_count, sizeof wanted, by_record) != NULL;
        /* A scan keeps the listed classes loaded. */
        if (!rs_loader_data_read(wanted.data, !(listed && in_safepoint), &data))
            break;
        if (!listed && !visit_record(list, &wanted, &data, true, &relay))
            return false;
    }
    return true;
}

static bool read_groups(jvmtiEnv *jvmti, JNIEnv *jni, const jclass *mirrors, uint32_t count,
                        class_list *list) {
    for (size_t at = 0; at < count; at += AT_ONCE) {
        if (!read_entries(jni, &mirrors[at], piece_of(count - at), &list->entries[at]))
            return false;
    }
    qsort(list->entries, count, sizeof(entry), by_record_and_class);
    for (uint32_t i = 0; i < count; i++) {
        if (!i || list->entries[i].data != list->entries[i - 1].data)
            list->groups[list->group_count++] = (group){.data = list->entries[i].data, .first = i};
        list->groups[list->group_count - 1].end = i + 1;
    }
    for (size_t at = 0; at < list->group_count; at += AT_ONCE) {
        if (!read_loader_klasses(jvmti, jni, list, &list->groups[at], piece_of(list->group_count - at)))
            return false;
    }
    return true;
}

static const char *read_classes(jvmtiEnv *jvmti, JNIEnv *jni, const jclass *mirrors, uint32_t count,
                                rs_heap_description *heap) {
    size_t bytes = sizeof(class_list) +
                   (count + 1) * (sizeof(entry) + sizeof(group) + sizeof(rs_loaded_class) + sizeof(uint32_t));
    class_list *list = rs_reserve(bytes);
    if (!list)
        return "there is no memory for the list of classes";
    entry *entries = (entry *)(list + 1);
    group *groups = (group *)(entries + count);
    rs_loaded_class *classes = (rs_loaded_class *)(groups + count);
    *list =
        (class_list){bytes, entries, groups, 0, (uint32_t *)(classes + count), rs_flag("ClassUnloading", 1)};
    heap->units = list;
    if (!read_groups(jvmti, jni, mirrors, count, list))
        return "the collector kept moving the classes";
    heap->unit_count = number_units(list);
    for (uint32_t i = 0; i < list->group_count; i++) {
        for (uint32_t k = groups[i].first; k < groups[i].end; k++)
            classes[k] = (rs_loaded_class){entries[k].klass, groups[i].unit};
    }
    heap->classes = classes;
    heap->class_count = count;
    heap->visit_unit = visit_unit;
    current = list;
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
    const char *failure = read_classes(jvmti, jni, mirrors, (uint32_t)count, heap);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)mirrors);
    return failure;
}

void rs_class_list_free(rs_heap_description *heap) {
    class_list *list = heap->units;
    if (list == current)
        current = NULL;
    rs_release(list, list ? list->bytes : 0);
    heap->units = NULL;
}

uintptr_t rs_unit_loader_klass(const rs_heap_description *heap, uint32_t unit) {
    const class_list *list = heap->units;
    return unit ? list->groups[list->group_of_unit[unit]].loader_klass : 0;
}
