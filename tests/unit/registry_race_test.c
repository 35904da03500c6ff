/* The registry of threads: reused ids, renames, the Java API's choice, and who drops a handle. */
#include "threads/registry.h"
#include "threads/selection.h"

#include "unit.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHURNERS 3

/* A handle here is the thread's name on the C heap, so the sanitizers see one that is dropped wrongly. */
static _Atomic int handles;
static _Atomic int churning;

static void drop(void *handle, void *argument) {
    (void)argument;
    handles -= handle != NULL;
    free(handle);
}

static bool look(void *handle, char name[RS_NAME_SIZE], void *argument) {
    (void)argument;
    (void)snprintf(name, RS_NAME_SIZE, "%s", (char *)handle);
    return name[0] != '\0';
}

static const rs_visitor visitor = {look, drop, NULL};

static char *start(int32_t tid, const char *name, bool named) {
    char *handle = strdup(name);
    handles++;
    drop(rs_registry_add(tid, handle, named ? name : NULL, true), NULL);
    return handle;
}

static int open_registry(void **state) {
    (void)state;
    return rs_registry_open("w-*") ? 0 : -1;
}

static int close_registry(void **state) {
    (void)state;
    rs_registry_close(drop, NULL);
    return handles || rs_filter_collect(&rs_named_threads, NULL, 0);
}

static void a_reused_id_inherits_nothing(void **state) {
    (void)state;
    rs_threads threads = {0};
    for (int sends_end_event = 0; sends_end_event < 2; sends_end_event++) {
        start(RS_MAX_TID, "w-1", true);
        *rs_thread_enlist(RS_MAX_TID) = RS_CHOICE_SELECTED;
        assert_true(rs_registry_list(&threads));
        uint32_t serial = threads.list[0].serial;
        if (sends_end_event)
            drop(rs_registry_remove(RS_MAX_TID), NULL);
        start(RS_MAX_TID, "other", true);
        assert_true(rs_registry_list(&threads));
        assert_int_equal(threads.count, 1);
        assert_false(threads.list[0].selected);
        assert_int_not_equal(threads.list[0].serial, serial);
    }
    free(threads.list);
}

static void a_choice_made_while_closed_is_not_inherited(void **state) {
    (void)state;
    start(10, "first", true);
    _Atomic uint8_t *choice = rs_thread_enlist(10);
    rs_registry_close(drop, NULL);
    *choice = RS_CHOICE_SELECTED;
    assert_true(rs_registry_open("w-*"));
    handles++;
    drop(rs_registry_add(10, strdup("second"), "second", false), NULL);
    assert_false(rs_thread_selected(10));
}

static void a_threads_own_choice_overrules_its_name(void **state) {
    (void)state;
    start(10, "w-1", true);
    start(11, "main", true);
    *rs_thread_enlist(10) = RS_CHOICE_DESELECTED;
    *rs_thread_enlist(11) = RS_CHOICE_SELECTED;
    int32_t tid = 0;
    assert_int_equal(rs_selected_threads(&tid, 1), 1);
    assert_int_equal(tid, 11);
    *rs_thread_enlist(10) = *rs_thread_enlist(11) = RS_CHOICE_BY_NAME;
    assert_true(rs_thread_selected(10) && !rs_thread_selected(11));
}

static void visits_reach_every_thread_in_turn(void **state) {
    (void)state;
    char *names[100];
    for (int32_t i = 0; i < 100; i++)
        names[i] = start(1 + i * 40000, "x-1", false);
    rs_registry_visit(&visitor, 0);
    for (size_t i = 0; i < 100; i++)
        names[i][0] = i == 50 ? '\0' : 'w';
    for (int turn = 0; turn < 10; turn++)
        rs_registry_visit(&visitor, 10);
    rs_threads threads = {0};
    assert_true(rs_registry_list(&threads));
    assert_int_equal(threads.count, 99);
    assert_int_equal(threads.matched, 99);
    assert_int_equal(rs_filter_collect(&rs_named_threads, NULL, 0), 99);
    free(threads.list);
}

static void *churn(void *argument) {
    unsigned seed = (unsigned)(uintptr_t)argument;
    for (int i = 0; i < 20000; i++) {
        int32_t tid = 1 + rand_r(&seed) % 20 * 30000;
        if (rand_r(&seed) % 2)
            start(tid, "w-1", i % 2);
        else
            drop(rs_registry_remove(tid), NULL);
    }
    churning--;
    return NULL;
}

static void threads_come_and_go_during_visits(void **state) {
    (void)state;
    pthread_t churners[CHURNERS];
    churning = CHURNERS;
    for (uintptr_t i = 0; i < CHURNERS; i++)
        assert_int_equal(pthread_create(&churners[i], NULL, churn, (void *)i), 0);
    rs_threads threads = {0};
    for (bool last = false; !last;) {
        last = !churning;
        rs_registry_visit(&visitor, 20);
        assert_true(rs_registry_list(&threads));
        for (uint32_t i = 1; i < threads.count; i++)
            assert_true(threads.list[i - 1].tid < threads.list[i].tid);
    }
    for (size_t i = 0; i < CHURNERS; i++)
        pthread_join(churners[i], NULL);
    assert_int_equal(threads.count, handles);
    assert_int_equal(threads.matched, handles);
    free(threads.list);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_registry, close_registry)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_reused_id_inherits_nothing), TEST(a_choice_made_while_closed_is_not_inherited),
        TEST(a_threads_own_choice_overrules_its_name), TEST(visits_reach_every_thread_in_turn),
        TEST(threads_come_and_go_during_visits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
