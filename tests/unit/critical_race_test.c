/* The critical-section hooks over a stand-in JNI table, with threads that come and go beside the reader. */
#include "jni/critical.h"
#include "jni/ticks.h"
#include "pins/timeline.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { WORKERS = 4, LIVES = 50, SECTIONS = 200, METHODS = 20, LONG_TICKS = 1000000 };

static jniNativeInterface table, copy;
static rs_thread_records records;
static rs_timeline timeline;
static _Atomic int gets, releases, working;
static _Thread_local uintptr_t method;

static void *JNICALL get(JNIEnv *jni, jarray array, jboolean *is_copy) {
    (void)jni, (void)is_copy;
    gets++;
    return array;
}

static void JNICALL release(JNIEnv *jni, jarray array, void *elements, jint mode) {
    (void)jni, (void)array, (void)elements, (void)mode;
    releases++;
}

static jvmtiError JNICALL get_table(jvmtiEnv *jvmti, jniNativeInterface **result) {
    (void)jvmti;
    copy = table;
    *result = &copy;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_table(jvmtiEnv *jvmti, const jniNativeInterface *edited) {
    (void)jvmti;
    table = *edited;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL deallocate(jvmtiEnv *jvmti, unsigned char *memory) {
    (void)jvmti, (void)memory;
    return JVMTI_ERROR_NONE;
}

static int32_t tid(const JNIEnv *jni) {
    (void)jni;
    return 1;
}

static uintptr_t frame(JNIEnv *jni) {
    (void)jni;
    return method;
}

static bool contended(void) {
    return false;
}

static void long_section(const rs_long_section *section) {
    rs_timeline_add_section(&timeline, section);
}

static const struct jvmtiInterface_1_ functions = {
    .GetJNIFunctionTable = get_table, .SetJNIFunctionTable = set_table, .Deallocate = deallocate};
static jvmtiEnv jvmti = &functions;

static int install(void **state) {
    (void)state;
    static const rs_critical_callbacks callbacks = {tid, frame, NULL, contended, long_section};
    table = (jniNativeInterface){.GetPrimitiveArrayCritical = get, .ReleasePrimitiveArrayCritical = release};
    gets = releases = 0;
    records.long_ticks = LONG_TICKS;
    return rs_critical_install(&jvmti, &records, &callbacks);
}

static int uninstall(void **state) {
    (void)state;
    rs_critical_remove(&jvmti);
    return table.GetPrimitiveArrayCritical != get || table.ReleasePrimitiveArrayCritical != release;
}

/* Neither inlined nor a tail call, so that the hook always sees the same caller. */
__attribute__((noinline)) static void *enter(JNIEnv *jni, uintptr_t array) {
    void *volatile elements = (*jni)->GetPrimitiveArrayCritical(jni, (jarray)array, NULL);
    return elements;
}

static void leave(JNIEnv *jni, uintptr_t elements) {
    (*jni)->ReleasePrimitiveArrayCritical(jni, NULL, (void *)elements, 0);
}

static rs_thread_record *own(JNIEnv *jni) {
    return rs_thread_records_find(&records, rs_thread_records_key(&records, jni));
}

/* Each life is a thread at the address of the one before, as the JVM's often are. */
static void *work(void *argument) {
    JNIEnv jni = &table;
    for (int life = 0; life < LIVES; life++) {
        for (int section = 0; section < SECTIONS; section++) {
            method = 1 + (uintptr_t)section % METHODS;
            enter(&jni, 0x1000);
            for (uint64_t end = section ? 0 : rs_ticks() + LONG_TICKS; rs_ticks() <= end;)
                sched_yield();
            leave(&jni, 0x1000);
        }
        rs_thread_records_end(&records, own(&jni));
    }
    working--;
    return argument;
}

static uint64_t harvest(void) {
    uint64_t ended = 0;
    for (uint32_t index = 0; index < records.used; index++) {
        rs_thread_record_state state = rs_thread_records_state(&records, index);
        const rs_thread_record *record = &records.list[index];
        uint64_t sum = 0;
        for (uint32_t site = 0; state != RS_THREAD_RECORD_FREE && site < record->site_count; site++) {
            assert_int_equal(record->sites[site].frame, site < RS_THREAD_RECORD_SITES - 1 ? site + 1 : 0);
            sum += record->sites[site].count;
        }
        if (state == RS_THREAD_RECORD_ENDED) {
            ended += sum;
            rs_thread_records_free(&records, index);
        }
    }
    return ended;
}

static void no_section_is_lost_or_counted_twice(void **state) {
    (void)state;
    pthread_t threads[WORKERS];
    working = WORKERS;
    for (int worker = 0; worker < WORKERS; worker++)
        assert_int_equal(pthread_create(&threads[worker], NULL, work, NULL), 0);
    uint64_t counted = 0;
    uint32_t long_ones = 0;
    for (bool last = false; !last; sched_yield()) {
        last = !working;
        counted += harvest();
        for (rs_long_section section; rs_timeline_take(&timeline, UINT64_MAX, &section); long_ones++)
            assert_int_equal(section.objects[0], 0xFFF);
    }
    for (int worker = 0; worker < WORKERS; worker++)
        pthread_join(threads[worker], NULL);
    assert_int_equal(counted, WORKERS * LIVES * SECTIONS);
    assert_int_equal(gets, counted);
    assert_int_equal(releases, counted);
    assert_true(long_ones >= WORKERS * LIVES);
}

static void objects_may_be_released_in_any_order_or_by_a_wrong_pointer(void **state) {
    (void)state;
    JNIEnv jni = &table;
    leave(&jni, 0x9000);
    assert_null(enter(&jni, 0));
    assert_null(own(&jni));

    enter(&jni, 0x1001);
    enter(&jni, 0x2001);
    leave(&jni, 0x1001);
    assert_int_equal(own(&jni)->depth, 1);
    assert_int_equal(own(&jni)->objects[0], 0x2000);
    assert_int_not_equal(own(&jni)->since, 0);
    leave(&jni, 0x2008);
    assert_int_equal(own(&jni)->since, 0);
    assert_int_equal(own(&jni)->sites[0].count, 1);
}

static void spin(uint64_t ticks) {
    for (uint64_t end = rs_ticks() + ticks; rs_ticks() <= end;)
        continue;
}

static void a_long_section_among_brief_ones_is_seen_and_the_next_are_timed(void **state) {
    (void)state;
    JNIEnv jni = &table;
    uint64_t count = 1;
    records.long_ticks = UINT64_MAX; /* or being put aside for a moment would make a section long */
    for (enter(&jni, 0x1000); !(own(&jni)->since & RS_UNTIMED); count++) {
        assert_true(count < 5000);
        leave(&jni, 0x1000);
        enter(&jni, 0x1000);
    }
    const rs_site *site = &own(&jni)->sites[0];
    assert_true(count > 4096 && site->estimated);
    records.long_ticks = LONG_TICKS;
    uint64_t before = rs_ticks();
    uint64_t since = rs_thread_record_since(own(&jni));
    assert_in_range(since, before, rs_ticks());
    spin(LONG_TICKS);
    leave(&jni, 0x1000);
    rs_long_section section = {0};
    while (rs_timeline_take(&timeline, UINT64_MAX, &section))
        continue;
    assert_int_equal(section.begin, since);
    assert_true(site->longest >= LONG_TICKS);

    for (int more = 0; more < 10000; more++, count++) {
        enter(&jni, 0x1000);
        assert_false(own(&jni)->since & RS_UNTIMED);
        leave(&jni, 0x1000);
    }
    assert_int_equal(site->count, count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_section_is_lost_or_counted_twice, install, uninstall),
        cmocka_unit_test_setup_teardown(a_long_section_among_brief_ones_is_seen_and_the_next_are_timed,
                                        install, uninstall),
        cmocka_unit_test_setup_teardown(objects_may_be_released_in_any_order_or_by_a_wrong_pointer, install,
                                        uninstall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
