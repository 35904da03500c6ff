/* The sparse totals and the compact matrix, against a plain array. */
#include "liveness/matrix.h"

#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* Zone N is region N % REGIONS, so the first regions have two. */
enum { REGIONS = 400, ZONES = 500 };

static uint64_t model[REGIONS][REGIONS];

static void fill(rs_totals *totals, unsigned *seed) {
    rs_worker_stats stats = {0};
    uint64_t sums[ZONES] = {0};
    memset(model, 0, sizeof model);
    for (int left = rand_r(seed) % 20000; left; left--) {
        /* Low regions get long rows, and high ones short. */
        uint32_t from = 1 + (uint32_t)(rand_r(seed) % (1 + rand_r(seed) % (ZONES - 1)));
        uint32_t key = 1 + (uint32_t)rand_r(seed) % (ZONES - 1);
        sums[key] = 1 + ((uint64_t)rand_r(seed) >> rand_r(seed) % 31);
        model[from % REGIONS][key % REGIONS] += sums[key];
        assert_true(rs_totals_add(totals, from, &key, 1, sums, &stats));
        assert_int_equal(sums[key], 0);
    }
}

static void check(const rs_references *matrix, const bool *kept) {
    for (uint32_t to = 0; to < REGIONS; to++) {
        rs_row row = rs_row_open(matrix, to);
        for (uint32_t from = 0; from < REGIONS; from++) {
            if (!model[from][to] || !kept[from] || !kept[to])
                continue;
            assert_true(rs_row_next(&row));
            assert_int_equal(row.from, from);
            assert_int_equal(row.count, model[from][to]);
        }
        assert_false(rs_row_next(&row));
    }
}

static void holds_each_cell_until_its_regions_move(void **state) {
    (void)state;
    static rs_zone zones[ZONES];
    static uint16_t first_zones[REGIONS];
    const rs_heap_description heap = {.regions = REGIONS};
    const rs_heap_map map = {.heap = &heap, .zones = zones, .first_zones = first_zones};
    for (int zone = 1; zone < ZONES; zone++) {
        zones[zone] =
            (rs_zone){.region = zone % REGIONS, .next = first_zones[zone % REGIONS], .listed = true};
        first_zones[zone % REGIONS] = (uint16_t)zone;
    }
    for (unsigned round = 1; round <= 12; round++) {
        unsigned seed = round;
        rs_totals totals;
        rs_references matrix = {0};
        bool kept[REGIONS];
        assert_true(rs_totals_open(&totals, ZONES, ZONES, false));
        fill(&totals, &seed);
        for (int i = 0; i < REGIONS; i++)
            kept[i] = rand_r(&seed) % 10 != 0;
        assert_true(rs_matrix_build(&matrix, &totals, &map));
        rs_matrix_restrict(&matrix, REGIONS, kept);
        check(&matrix, kept);
        assert_false(rs_matrix_restrict(&matrix, REGIONS, kept));
        for (int step = 0; step < 5; step++) {
            for (int i = 0; i < REGIONS; i++)
                kept[i] &= rand_r(&seed) % 2;
            rs_matrix_restrict(&matrix, REGIONS, kept);
            check(&matrix, kept);
        }
        rs_matrix_free(&matrix);
        rs_totals_close(&totals);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(holds_each_cell_until_its_regions_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
