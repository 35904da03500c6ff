#include "jni/critical.h"

#include "jni/ticks.h"

/* A record has one writer, so a plain load and store do for an increment. */
#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define PUBLISH(field, value) atomic_store_explicit(&(field), value, memory_order_release)
#define INLINE static inline __attribute__((always_inline))

static struct {
    void *(JNICALL *get_array)(JNIEnv *, jarray, jboolean *);
    void(JNICALL *release_array)(JNIEnv *, jarray, void *, jint);
    const jchar *(JNICALL *get_string)(JNIEnv *, jstring, jboolean *);
    void(JNICALL *release_string)(JNIEnv *, jstring, const jchar *);
} next;
static rs_thread_records *holders;
static const rs_critical_callbacks *report;
static bool in_table;

static uint32_t find_site(rs_thread_record *holder, uintptr_t frame, uintptr_t caller) {
    uint32_t count = LOAD(holder->site_count);
    for (uint32_t index = 0; index < count; index++)
        if (holder->sites[index].frame == frame && holder->sites[index].caller == caller)
            return index;
    if (count == RS_THREAD_RECORD_SITES)
        return count - 1;
    rs_site *site = &holder->sites[count];
    bool last = count == RS_THREAD_RECORD_SITES - 1;
    site->frame = last ? 0 : frame;
    site->caller = last ? 0 : caller;
    STORE(site->count, 0);
    STORE(site->ticks, 0);
    STORE(site->longest, 0);
    PUBLISH(holder->site_count, count + 1);
    return count;
}

/* Runs after the JVM's Get, so that a wait to enter does not count as time held. */
INLINE void entered(JNIEnv *jni, jobject array, const void *elements, uintptr_t caller) {
    uint64_t key = rs_thread_records_key(holders, jni);
    if (!key || !elements)
        return;
    rs_thread_record *holder = rs_thread_records_find(holders, key);
    if (!holder && !(holder = rs_thread_records_claim(holders, key, report->tid(jni))))
        return;
    uint32_t depth = LOAD(holder->depth);
    if (depth < RS_THREAD_RECORD_OBJECTS) {
        /* The byte before the elements is the object's own even if it has none. */
        STORE(holder->objects[depth], array ? report->locate(array) : (uintptr_t)elements - 1);
        holder->elements[depth] = elements;
        if (depth == 0 || depth >= LOAD(holder->deepest))
            STORE(holder->deepest, depth + 1);
    }
    STORE(holder->depth, depth + 1);
    if (depth > 0)
        return;
    STORE(holder->site, find_site(holder, report->frame(jni), caller));
    STORE(holder->sections, LOAD(holder->sections) + 1);
    PUBLISH(holder->since, rs_ticks());
}

/* Objects may be released in any order. This one changes places with the last of those still held. */
INLINE void move_to_end(rs_thread_record *holder, const void *elements, uint32_t last) {
    if (last >= RS_THREAD_RECORD_OBJECTS || holder->elements[last] == elements)
        return;
    for (uint32_t index = 0; index < last; index++) {
        if (holder->elements[index] != elements)
            continue;
        uintptr_t object = LOAD(holder->objects[index]);
        STORE(holder->objects[index], LOAD(holder->objects[last]));
        STORE(holder->objects[last], object);
        holder->elements[index] = holder->elements[last];
        return;
    }
}

static void describe(const rs_thread_record *holder, uint64_t begin, uint64_t end, rs_long_section *section) {
    *section = (rs_long_section){.key = LOAD(holder->key),
                                 .holder = (uint32_t)(holder - holders->list),
                                 .site = LOAD(holder->site),
                                 .begin = begin,
                                 .end = end,
                                 .contended = report->contended(),
                                 .object_count = LOAD(holder->deepest)};
    for (uint32_t index = 0; index < section->object_count; index++)
        section->objects[index] = LOAD(holder->objects[index]);
}

/* Runs before the JVM's Release, and returns whether a long section ends there. Releases are counted, not
 * matched, as the JVM does: native code that hands back a wrong pointer still leaves its section. */
INLINE bool leaving(JNIEnv *jni, const void *elements, rs_long_section *section) {
    uint64_t key = rs_thread_records_key(holders, jni);
    rs_thread_record *holder = key ? rs_thread_records_find(holders, key) : NULL;
    uint32_t depth = holder ? LOAD(holder->depth) : 0;
    if (depth == 0)
        return false; /* it began before this round */
    STORE(holder->depth, depth - 1);
    if (depth > 1) {
        move_to_end(holder, elements, depth - 1);
        return false;
    }
    uint64_t begin = LOAD(holder->since);
    uint64_t end = rs_ticks();
    uint64_t ticks = rs_ticks_between(begin, end);
    rs_site *site = &holder->sites[LOAD(holder->site)];
    STORE(holder->since, 0);
    /* A reader that sees the new totals sees the section closed, and so does not count it twice. */
    PUBLISH(site->count, LOAD(site->count) + 1);
    PUBLISH(site->ticks, LOAD(site->ticks) + ticks);
    if (ticks > LOAD(site->longest))
        STORE(site->longest, ticks);
    if (ticks < RS_LONG_SECTION_TICKS)
        return false;
    describe(holder, begin, end, section);
    return true;
}

static void left(rs_long_section *section) {
    section->returned = rs_ticks();
    report->long_section(section);
}

static void *JNICALL get_array(JNIEnv *jni, jarray array, jboolean *is_copy) {
    void *elements = next.get_array(jni, array, is_copy);
    entered(jni, report->locate ? array : NULL, elements, (uintptr_t)__builtin_return_address(0));
    return elements;
}

static const jchar *JNICALL get_string(JNIEnv *jni, jstring string, jboolean *is_copy) {
    const jchar *elements = next.get_string(jni, string, is_copy);
    entered(jni, NULL, elements, (uintptr_t)__builtin_return_address(0));
    return elements;
}

static void JNICALL release_array(JNIEnv *jni, jarray array, void *elements, jint mode) {
    rs_long_section section;
    bool was_long = leaving(jni, elements, &section);
    next.release_array(jni, array, elements, mode);
    if (was_long)
        left(&section);
}

static void JNICALL release_string(JNIEnv *jni, jstring string, const jchar *elements) {
    rs_long_section section;
    bool was_long = leaving(jni, elements, &section);
    next.release_string(jni, string, elements);
    if (was_long)
        left(&section);
}

/* An entry is ours already if another tool has put back a table that it saved while we were in it. */
#define HOOK(entry, name)        \
    do {                         \
        if ((entry) != (name))   \
            next.name = (entry); \
        (entry) = (name);        \
    } while (0)

static bool hook(jniNativeInterface *table) {
    HOOK(table->GetPrimitiveArrayCritical, get_array);
    HOOK(table->ReleasePrimitiveArrayCritical, release_array);
    HOOK(table->GetStringCritical, get_string);
    HOOK(table->ReleaseStringCritical, release_string);
    return true;
}

static bool unhook(jniNativeInterface *table) {
    if (table->GetPrimitiveArrayCritical != get_array ||
        table->ReleasePrimitiveArrayCritical != release_array || table->GetStringCritical != get_string ||
        table->ReleaseStringCritical != release_string)
        return false;
    table->GetPrimitiveArrayCritical = next.get_array;
    table->ReleasePrimitiveArrayCritical = next.release_array;
    table->GetStringCritical = next.get_string;
    table->ReleaseStringCritical = next.release_string;
    return true;
}

/* The JVM's own copy is edited, because a newer JVM's table is longer than the one we were built with. */
static jvmtiError edit_table(jvmtiEnv *jvmti, bool (*edit)(jniNativeInterface *)) {
    jniNativeInterface *table = NULL;
    jvmtiError error = (*jvmti)->GetJNIFunctionTable(jvmti, &table);
    if (error != JVMTI_ERROR_NONE)
        return error;
    error = edit(table) ? (*jvmti)->SetJNIFunctionTable(jvmti, table) : JVMTI_ERROR_NOT_AVAILABLE;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
    return error;
}

jvmtiError rs_critical_install(jvmtiEnv *jvmti, rs_thread_records *records,
                               const rs_critical_callbacks *callbacks) {
    if (!holders) {
        holders = records;
        report = callbacks;
    }
    jvmtiError error = in_table ? JVMTI_ERROR_NONE : edit_table(jvmti, hook);
    in_table = error == JVMTI_ERROR_NONE;
    /* Only now is every Get that is recorded sure to be followed by a Release that is. */
    if (in_table)
        rs_thread_records_open(holders);
    return error;
}

void rs_critical_remove(jvmtiEnv *jvmti) {
    if (!in_table)
        return;
    rs_thread_records_close(holders);
    if (jvmti && edit_table(jvmti, unhook) == JVMTI_ERROR_NONE)
        in_table = false;
}
