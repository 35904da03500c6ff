#include "jni/critical.h"

#include "jni/ticks.h"

/* A site's first sections are all timed, and many more after each long one. */
#define TIMED_AT_FIRST 4096
#define TIMED_AFTER_LONG (1 << 20)
/* After a section under one part in so many of a long one, so many are skipped. With the timed one they make
 * a prime number, which does not fall into step with a program's own rounds. */
#define BRIEF_PARTS 64
#define SKIPPED 30

/* A record has one writer, so a plain load and store do for an increment. PUBLISH pairs with the reader's
 * loads. */
#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define PUBLISH(field, value) atomic_store_explicit(&(field), value, memory_order_release)
#define INLINE static inline __attribute__((always_inline))

/* These are set before the JVM copies our entries into its table, which it does in a safepoint operation: the
 * locks of that order them before any call of a hook. */
static struct {
    void *(JNICALL *get_array)(JNIEnv *, jarray, jboolean *);
    void(JNICALL *release_array)(JNIEnv *, jarray, void *, jint);
    const jchar *(JNICALL *get_string)(JNIEnv *, jstring, jboolean *);
    void(JNICALL *release_string)(JNIEnv *, jstring, const jchar *);
} next;
static rs_thread_records *all;
static const rs_critical_callbacks *report;
static bool in_table;

__attribute__((noinline)) static uint32_t find_site(rs_thread_record *record, uintptr_t frame,
                                                    uintptr_t caller) {
    uint32_t count = LOAD(record->site_count);
    for (uint32_t index = 0; index < count; index++)
        if (record->sites[index].frame == frame && record->sites[index].caller == caller)
            return index;
    if (count == RS_THREAD_RECORD_SITES)
        return count - 1;
    rs_site *site = &record->sites[count];
    bool last = count == RS_THREAD_RECORD_SITES - 1;
    site->frame = last ? 0 : frame;
    site->caller = last ? 0 : caller;
    STORE(site->count, 0);
    STORE(site->ticks, 0);
    STORE(site->longest, 0);
    STORE(site->estimated, false);
    site->to_skip = 0;
    site->to_time = TIMED_AT_FIRST;
    PUBLISH(record->site_count, count + 1);
    return count;
}

/* Runs after the JVM's Get, so that a wait to enter does not count as time held. */
INLINE void entered(JNIEnv *jni, jobject array, const void *elements, uintptr_t caller) {
    uint64_t key = rs_thread_records_key(all, jni);
    if (!key || !elements)
        return;
    rs_thread_record *record = rs_thread_records_find(all, key);
    if (!record && !(record = rs_thread_records_claim(all, key, report->tid(jni))))
        return;
    uint32_t depth = LOAD(record->depth);
    if (depth < RS_THREAD_RECORD_OBJECTS) {
        /* The byte before the elements is the object's own even if it has none. */
        PUBLISH(record->objects[depth], array ? report->locate(array) : (uintptr_t)elements - 1);
        record->elements[depth] = elements;
        if (depth == 0 || depth >= LOAD(record->deepest))
            STORE(record->deepest, depth + 1);
    }
    PUBLISH(record->depth, depth + 1);
    if (depth > 0)
        return;
    uintptr_t frame = report->frame(jni);
    uint32_t sections = LOAD(record->sections);
    rs_site *site = &record->sites[LOAD(record->site)];
    if (!sections || site->frame != frame || site->caller != caller) {
        PUBLISH(record->site, find_site(record, frame, caller));
        site = &record->sites[LOAD(record->site)];
    }
    STORE(record->sections, sections + 1);
    if (site->to_skip) {
        site->to_skip--;
        PUBLISH(record->since, RS_UNTIMED | sections);
    } else {
        PUBLISH(record->since, rs_ticks());
    }
}

/* Objects may be released in any order. This one changes places with the last of those still held. */
INLINE void move_to_end(rs_thread_record *record, const void *elements, uint32_t last) {
    if (last >= RS_THREAD_RECORD_OBJECTS || record->elements[last] == elements)
        return;
    for (uint32_t index = 0; index < last; index++) {
        if (record->elements[index] != elements)
            continue;
        uintptr_t object = LOAD(record->objects[index]);
        PUBLISH(record->objects[index], LOAD(record->objects[last]));
        PUBLISH(record->objects[last], object);
        record->elements[index] = record->elements[last];
        return;
    }
}

static void describe(const rs_thread_record *record, uint64_t begin, uint64_t end, rs_long_section *section) {
    *section = (rs_long_section){.key = LOAD(record->key),
                                 .record = (uint32_t)(record - all->list),
                                 .site = LOAD(record->site),
                                 .begin = begin,
                                 .end = end,
                                 .contended = report->contended(),
                                 .object_count = LOAD(record->deepest)};
    for (uint32_t index = 0; index < section->object_count; index++)
        section->objects[index] = LOAD(record->objects[index]);
}

INLINE void count_section(rs_thread_record *record, rs_site *site, uint64_t ticks) {
    STORE(record->since, 0);
    /* A reader that sees the new totals sees the section closed, and so does not count it twice. */
    PUBLISH(site->count, LOAD(site->count) + 1);
    PUBLISH(site->ticks, LOAD(site->ticks) + ticks);
}

/* Runs before the JVM's Release, and returns the record if a timed section ends there. Releases are counted,
 * not matched, as the JVM does: native code that hands back a wrong pointer still leaves its section. */
INLINE rs_thread_record *leaving(JNIEnv *jni, const void *elements) {
    uint64_t key = rs_thread_records_key(all, jni);
    rs_thread_record *record = key ? rs_thread_records_find(all, key) : NULL;
    uint32_t depth = record ? LOAD(record->depth) : 0;
    if (depth == 0)
        return NULL; /* it began before this round */
    PUBLISH(record->depth, depth - 1);
    if (depth > 1) {
        move_to_end(record, elements, depth - 1);
        return NULL;
    }
    if (!(LOAD(record->since) & RS_UNTIMED))
        return record;
    rs_site *site = &record->sites[LOAD(record->site)];
    count_section(record, site, site->typical);
    return NULL;
}

/* Returns whether the section was long, and then describes it. */
static bool end_timed(rs_thread_record *record, rs_long_section *section) {
    uint64_t begin = LOAD(record->since);
    uint64_t end = rs_ticks();
    uint64_t ticks = rs_ticks_between(begin, end);
    uint64_t long_ticks = LOAD(all->long_ticks);
    rs_site *site = &record->sites[LOAD(record->site)];
    count_section(record, site, ticks);
    if (ticks > LOAD(site->longest))
        STORE(site->longest, ticks);
    if (long_ticks && ticks >= long_ticks) {
        site->to_skip = 0;
        site->to_time = TIMED_AFTER_LONG;
        describe(record, begin, end, section);
        return true;
    }
    if (site->to_time) {
        site->to_time--;
    } else if (ticks < long_ticks / BRIEF_PARTS && !site->to_skip) {
        site->to_skip = SKIPPED;
        site->typical = (uint32_t)ticks;
        STORE(site->estimated, true);
    }
    return false;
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

/* The timed paths are apart, so that the others need no stack frame. */
__attribute__((noinline)) static void release_timed_array(JNIEnv *jni, jarray array, void *elements,
                                                          jint mode, rs_thread_record *record) {
    rs_long_section section;
    bool was_long = end_timed(record, &section);
    next.release_array(jni, array, elements, mode);
    if (was_long)
        left(&section);
}

__attribute__((noinline)) static void release_timed_string(JNIEnv *jni, jstring string, const jchar *elements,
                                                           rs_thread_record *record) {
    rs_long_section section;
    bool was_long = end_timed(record, &section);
    next.release_string(jni, string, elements);
    if (was_long)
        left(&section);
}

static void JNICALL release_array(JNIEnv *jni, jarray array, void *elements, jint mode) {
    rs_thread_record *timed = leaving(jni, elements);
    if (timed)
        release_timed_array(jni, array, elements, mode, timed);
    else
        next.release_array(jni, array, elements, mode);
}

static void JNICALL release_string(JNIEnv *jni, jstring string, const jchar *elements) {
    rs_thread_record *timed = leaving(jni, elements);
    if (timed)
        release_timed_string(jni, string, elements, timed);
    else
        next.release_string(jni, string, elements);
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
    if (!all) {
        all = records;
        report = callbacks;
    }
    jvmtiError error = in_table ? JVMTI_ERROR_NONE : edit_table(jvmti, hook);
    in_table = error == JVMTI_ERROR_NONE;
    /* Only now is every Get that is recorded sure to be followed by a Release that is. */
    if (in_table)
        rs_thread_records_open(all);
    return error;
}

void rs_critical_remove(jvmtiEnv *jvmti) {
    if (!in_table)
        return;
    rs_thread_records_close(all);
    if (jvmti && edit_table(jvmti, unhook) == JVMTI_ERROR_NONE)
        in_table = false;
}
