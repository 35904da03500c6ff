#include "allocations/site_table.h"
#include "unit.h"

#include <stdlib.h>

static rs_site largest[RS_MAX_ALLOCATION_SITES];

static void add(rs_site_table *table, jlocation place, uint64_t bytes) {
    rs_site_key key = {.frames = {{.location = place}}, .depth = 1, .class_name = "[B"};
    rs_site_table_add(table, &key, bytes);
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

    rs_site_table_turn(table);
    add(table, 7, 100000);
    (void)rs_site_table_largest(table, largest);
    assert_int_equal(rs_both_periods(largest[0].sums.bytes), 100007);

    rs_site_table_turn(table);
    add(table, 7, 1);
    add(table, SITES, 5);
    assert_int_equal(rs_site_table_largest(table, largest), 2);
    assert_int_equal(rs_both_periods(largest[0].sums.bytes), 100001);
    assert_int_equal(rs_both_periods(table->all.bytes), 100006);
    free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_table_keeps_its_total_and_makes_room_at_a_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
