#include "os/clock.h"
#include "publish/keep_schedule.h"
#include "unit.h"

#include <string.h>

static rs_snapshot snapshot;
static rs_kept_state kept;
static uint64_t news;

static int set_up(void **state) {
    (void)state;
    memset(&snapshot, 0, sizeof snapshot);
    snapshot.now_ns = RS_SECOND;
    snapshot.jvm.tenured_bytes = 1000;
    rs_keep_note(&kept, &snapshot, news);
    return 0;
}

static bool writes(void) {
    bool due = rs_keep_is_due(&kept, &snapshot, news);
    if (due)
        rs_keep_note(&kept, &snapshot, news);
    return due;
}

static int writes_in_five_minutes(bool busy) {
    int count = 0;
    for (int second = 0; second < 300; second++) {
        snapshot.now_ns += RS_SECOND;
        news += busy;
        count += writes();
    }
    return count;
}

static void a_steady_jvm_is_written_seldom_however_full(void **state) {
    (void)state;
    assert_int_equal(writes_in_five_minutes(false), 10);
    assert_int_equal(writes_in_five_minutes(true), 30);
    snapshot.collections.used_after_bytes = 900;
    assert_true(writes());
    assert_int_equal(writes_in_five_minutes(true), 30);
}

static void what_matters_is_written_at_once_and_only_once(void **state) {
    (void)state;
    snapshot.scan.number++;
    assert_true(writes());
    snapshot.scan.holders.number++;
    assert_true(writes());
    snapshot.advice.findings.list[0] = (rs_finding){.kind = "growth", .key = 1};
    snapshot.advice.findings.count = 1;
    assert_true(writes());
    assert_false(writes());
    snapshot.advice.findings.list[0].key = 2;
    assert_true(writes());
}

static void the_last_fifth_of_the_heap_is_written_step_by_step(void **state) {
    (void)state;
    for (int64_t used = 0; used <= 1000; used += 10) {
        snapshot.collections.used_after_bytes = used;
        assert_int_equal(writes(), used >= 800 && used % 20 == 0);
    }
}

static void the_fuller_the_container_the_closer_the_copies(void **state) {
    (void)state;
    rs_gauge *container = &snapshot.memory.resources[RS_RESOURCE_CONTAINER].gauge;
    int64_t written = 0;
    int count = 0;
    for (*container = (rs_gauge){.limit = 1000}; container->used <= 1000; container->used++) {
        bool due = writes();
        written = due ? container->used : written;
        count += due;
        assert_true(container->used - written <= 10 || container->used - written <= (1000 - written) / 5);
    }
    assert_in_range(count, 10, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_steady_jvm_is_written_seldom_however_full, set_up),
        cmocka_unit_test_setup(the_fuller_the_container_the_closer_the_copies, set_up),
        cmocka_unit_test_setup(what_matters_is_written_at_once_and_only_once, set_up),
        cmocka_unit_test_setup(the_last_fifth_of_the_heap_is_written_step_by_step, set_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
