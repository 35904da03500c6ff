/* What the history keeps of many markings, and how it is published. */
#include "liveness/history.h"
#include "os/clock.h"
#include "publish/tables.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static rs_snapshot snapshot;
static rs_holder holders[RS_MAX_HOLDERS];
static const rs_history *const history = &snapshot.history;

static int begin(void **state) {
    (void)state;
    memset(&snapshot, 0, sizeof snapshot);
    rs_history_clear(&snapshot.history);
    snapshot.scan.holders.list = holders;
    return 0;
}

static void mark(uint64_t second, uint64_t live_bytes) {
    snapshot.now_ns = snapshot.scan.time_ns = second * RS_SECOND;
    snapshot.scan.timestamp_ms = (int64_t)second * 1000;
    snapshot.scan.live_bytes = live_bytes;
    snapshot.scan.holders.count = 0;
    rs_history_add_marking(&snapshot);
}

static rs_holder *hold(const char *name, uint64_t bytes) {
    rs_holder *holder = &holders[snapshot.scan.holders.count++];
    *holder = (rs_holder){.kind = RS_HOLDER_FIELD, .bytes = bytes, .within = RS_UNKNOWN};
    (void)snprintf(holder->name, sizeof holder->name, "%s", name);
    return holder;
}

static void a_month_fits_with_gaps_in_proportion_to_age(void **state) {
    (void)state;
    const uint64_t month = 30 * 86400;
    for (uint64_t second = 0; second <= month; second += 120)
        mark(second, second == 12000 ? 900 : 100);
    assert_int_equal(history->point_count, RS_HISTORY_POINTS);
    assert_int_equal(history->points[0].timestamp_ms, 0);
    for (uint32_t i = 1; i < history->point_count; i++) {
        uint64_t gap = (history->points[i].time_ns - history->points[i - 1].time_ns) / RS_SECOND;
        uint64_t age = month - history->points[i - 1].time_ns / RS_SECOND;
        assert_true(gap == 120 || (gap > 0 && gap <= age / 6));
    }
    assert_int_equal(history->dropped.bytes, 900);
    assert_int_equal(history->dropped.time_ns, 12000 * RS_SECOND);
}

static void the_table_has_null_where_a_name_was_not_listed(void **state) {
    (void)state;
    rs_json json = {0};
    rs_figure_write(&(rs_cursor){.json = &json, .snapshot = &snapshot}, NULL, &rs_history_table.figure);
    assert_string_equal(json.text, "null");
    mark(1, 100);
    hold("A.a", 60);
    rs_history_add_holders(&snapshot);
    mark(2, 200);
    snapshot.scan.classes = &(rs_class_total){.name = "[B", .bytes = 250};
    snapshot.scan.class_count = 1;
    mark(3, 300);
    hold("B.\"b", 200);
    hold("A.a", 70);
    rs_history_add_holders(&snapshot);
    json.length = 0;
    rs_figure_write(&(rs_cursor){.json = &json, .snapshot = &snapshot}, NULL, &rs_history_table.figure);
    assert_string_equal(json.text, "{\"timestamps_ms\":[1000,2000,3000],\"live_bytes\":[100,200,300],"
                                   "\"has_holders\":[true,false,true],"
                                   "\"holders\":{\"A.a\":[60,null,70],\"B.\\u0022b\":[null,null,200]},"
                                   "\"classes\":{\"[B\":[null,null,250]}}");
    free(json.text);
}

static void a_name_that_was_large_outlasts_many_small_ones_that_come_and_go(void **state) {
    (void)state;
    mark(0, 100000);
    hold("Nightly.batch", 50000);
    rs_history_add_holders(&snapshot);
    for (uint32_t marking = 1; marking <= 20; marking++) {
        mark(marking, 100000);
        hold("Main.cache", 1000 + marking);
        for (uint32_t i = 0; i < 100; i++) {
            char name[32];
            (void)snprintf(name, sizeof name, "Generated%u.f%u", marking, i);
            hold(name, 500 - i);
        }
        rs_history_add_holders(&snapshot);
    }
    assert_int_equal(history->holder_count, RS_HISTORY_HOLDERS);
    assert_string_equal(history->holders[0].name, "Nightly.batch");
    for (uint32_t i = 0; i < snapshot.scan.holders.count; i++) {
        int column = history->column_of[i];
        assert_string_equal(history->holders[column].name, holders[i].name);
        assert_int_equal(history->points[20].holders[column], holders[i].bytes);
        assert_int_equal(history->points[19].holders[column], i ? 0 : 1019);
    }
}

static void holders_past_the_columns_have_none(void **state) {
    (void)state;
    for (uint32_t marking = 0; marking < 2; marking++) {
        mark(marking, 100000);
        for (uint32_t i = 0; i < RS_MAX_HOLDERS; i++) {
            char name[32];
            (void)snprintf(name, sizeof name, "C%u.f%u", marking, i);
            hold(name, 1000 - i);
        }
        rs_history_add_holders(&snapshot);
    }
    assert_string_equal(history->holders[history->column_of[RS_HISTORY_HOLDERS - 1]].name, "C1.f127");
    assert_int_equal(history->column_of[RS_HISTORY_HOLDERS], RS_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_month_fits_with_gaps_in_proportion_to_age, begin),
        cmocka_unit_test_setup(the_table_has_null_where_a_name_was_not_listed, begin),
        cmocka_unit_test_setup(a_name_that_was_large_outlasts_many_small_ones_that_come_and_go, begin),
        cmocka_unit_test_setup(holders_past_the_columns_have_none, begin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
