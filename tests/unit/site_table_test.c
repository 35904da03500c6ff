#include "allocations/site_table.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

static rs_site largest[RS_MAX_ALLOCATION_SITES];

static rs_dropped dropped;

static void add(rs_site_table *table, jlocation place, uint64_t bytes) {
    rs_site_key key = {.frames = {{.location = place}}, .depth = 1, .class_name = "[B"};
    for (const jvmtiFrameInfo *frame = NULL; (frame = rs_site_table_add(table, &key, bytes));) {
        char name[32];
        (void)snprintf(name, sizeof name, "line %d", (int)place);
        rs_frame_names_add(&table->names, frame, name);
    }
}

static void a_full_table_keeps_its_total_and_makes_room_at_a_turn(void **state) {
    (void)state;
    rs_site_table *table = calloc(1, sizeof *table);
    enum { SITES = 2 * RS_SITE_TABLE_SIZE };
    for (jlocation place = 1; place <= SITES; place++)
        add(table, place, (uint64_t)place);
    assert_int_equal(table->all.bytes[0], SITES * (SITES + 1) / 2);
    assert_int_equal(rs_site_table_largest(table, largest), RS_MAX_ALLOCATION_SITES);
    assert_int_equal(largest[0].key.frames[0].location, RS_SITE_TABLE_SIZE);

    rs_site_table_turn(table, &dropped);
    add(table, 7, 100000);
    (void)rs_site_table_largest(table, largest);
    assert_int_equal(rs_both_periods(largest[0].sums.bytes), 100007);

    rs_site_table_turn(table, &dropped);
    add(table, 7, 1);
    add(table, SITES, 5);
    assert_int_equal(rs_site_table_largest(table, largest), 2);
    assert_int_equal(rs_both_periods(largest[0].sums.bytes), 100001);
    assert_int_equal(rs_both_periods(table->all.bytes), 100006);
    assert_string_equal(rs_frame_names_find(&table->names, &largest[0].key.frames[0]), "line 7");
    assert_int_equal(table->names.count, 2);
    rs_frame_names_sweep(&table->names);
    free(table);
}

static void with_no_room_for_names_a_sample_counts_in_the_total(void **state) {
    (void)state;
    rs_site_table *table = calloc(1, sizeof *table);
    add(table, 0, 1);
    for (jlocation place = 1; place <= RS_MAX_FRAME_NAMES; place++)
        rs_frame_names_add(&table->names, &(jvmtiFrameInfo){.location = place}, "other");
    add(table, -1, 10);
    add(table, 0, 100);
    assert_int_equal(rs_site_table_largest(table, largest), 1);
    assert_int_equal(largest[0].sums.bytes[0], 101);
    assert_int_equal(table->all.bytes[0], 111);
    rs_frame_names_sweep(&table->names);
    free(table);
}

/* The reference's number is its bytes. */
static bool add_and_follow(rs_site_table *table, jlocation place, uint64_t bytes) {
    add(table, place, bytes);
    rs_site_key key = {.frames = {{.location = place}}, .depth = 1, .class_name = "[B"};
    return rs_site_table_follow(table, &key, bytes, (jweak)bytes);
}

static bool is_even(jweak object) {
    return (uintptr_t)object % 2 == 0;
}

static void a_small_site_is_listed_for_what_stays_and_every_reference_comes_back(void **state) {
    (void)state;
    rs_site_table *table = calloc(1, sizeof *table);
    assert_true(add_and_follow(table, -1, 5));
    rs_site_table_turn(table, &dropped);
    assert_true(add_and_follow(table, 0, 3));
    for (int i = 2; i < RS_MAX_FOLLOWED; i++)
        assert_true(add_and_follow(table, 1 + i % 200, 1000));
    assert_false(add_and_follow(table, 0, 7));
    rs_site_table_sweep(table, is_even, &dropped);
    assert_int_equal(dropped.count, RS_MAX_FOLLOWED - 2);

    rs_site_table_turn(table, &dropped);
    assert_ptr_equal(dropped.list[RS_MAX_FOLLOWED - 2], 5);
    assert_int_equal(table->sites[table->followed[0].site].key.frames[0].location, 0);
    assert_int_equal(rs_site_table_largest(table, largest), RS_MAX_ALLOCATION_SITES);
    const rs_site_sums *leak = &largest[80].sums;
    assert_int_equal(rs_both_periods(leak->bytes), 10);
    assert_int_equal(rs_both_periods(leak->followed_bytes), 3);
    assert_int_equal(rs_both_periods(leak->unfreed_bytes), 3);

    rs_site_table_turn(table, &dropped);
    assert_int_equal(dropped.count, RS_MAX_FOLLOWED);
    free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_table_keeps_its_total_and_makes_room_at_a_turn),
        cmocka_unit_test(with_no_room_for_names_a_sample_counts_in_the_total),
        cmocka_unit_test(a_small_site_is_listed_for_what_stays_and_every_reference_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
