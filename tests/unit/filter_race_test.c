/* The thread filter, against a model. */
#include "threads/filter.h"

#include "unit.h"

#include <pthread.h>
#include <stdlib.h>

#define WRITERS 4
#define IDS_EACH 512
#define CACHE_LINE 64

static void remap_is_its_own_inverse(void **state) {
    (void)state;
    for (uint32_t id = 0; id <= RS_MAX_TID; id++) {
        if (rs_filter_remap(rs_filter_remap(id)) != id || rs_filter_remap(id) >= RS_FILTER_BYTES)
            fail_msg("id %u", id);
    }
}

static void neighbours_land_on_different_lines(void **state) {
    (void)state;
    unsigned seed = 1;
    for (uint32_t id = 0; id < RS_MAX_TID; id++) {
        uint32_t near = id + 1 + (uint32_t)rand_r(&seed) % 511;
        uint32_t line = rs_filter_remap(id) / CACHE_LINE;
        if (line == rs_filter_remap(id + 1) / CACHE_LINE || line == rs_filter_remap(near) / CACHE_LINE)
            fail_msg("id %u and %u or the next", id, near);
    }
}

static void holds_the_extremes_and_refuses_the_rest(void **state) {
    (void)state;
    rs_filter filter = {.bytes = NULL};
    rs_filter_add(&filter, 1);
    assert_false(rs_filter_accept(&filter, 1));
    assert_true(rs_filter_open(&filter));
    const int32_t tried[] = {-1, 1, RS_MAX_TID, RS_MAX_TID + 1, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < sizeof tried / sizeof *tried; i++) {
        rs_filter_add(&filter, tried[i]);
        assert_int_equal(rs_filter_accept(&filter, tried[i]), tried[i] == 1 || tried[i] == RS_MAX_TID);
    }
    int32_t found[2] = {0, -7};
    assert_int_equal(rs_filter_collect(&filter, found, 1), 2);
    assert_int_equal(found[0], 1);
    assert_int_equal(found[1], -7);
    rs_filter_clear(&filter);
    assert_false(rs_filter_accept(&filter, 1) || rs_filter_accept(&filter, RS_MAX_TID));
    rs_filter_close(&filter);
}

/* Writers own interleaved ids, so that each one's neighbours belong to the others. */
typedef struct writer {
    rs_filter *filter;
    unsigned number;
    bool model[IDS_EACH];
    unsigned disagreements;
} writer;

static int32_t id_of(unsigned number, unsigned index) {
    return (int32_t)(index % 8 * (RS_MAX_TID / 8) + index / 8 * 256 + number + 1);
}

static void *toggle_at_random(void *argument) {
    writer *self = argument;
    unsigned seed = self->number + 1;
    for (int i = 0; i < 200000; i++) {
        unsigned index = (unsigned)rand_r(&seed) % IDS_EACH;
        int32_t id = id_of(self->number, index);
        self->disagreements += rs_filter_accept(self->filter, id) != self->model[index];
        self->model[index] = rand_r(&seed) % 2;
        if (self->model[index])
            rs_filter_add(self->filter, id);
        else
            rs_filter_remove(self->filter, id);
    }
    return NULL;
}

static void agrees_with_a_model_under_concurrent_use(void **state) {
    (void)state;
    rs_filter filter = {.bytes = NULL};
    assert_true(rs_filter_open(&filter));
    writer writers[WRITERS];
    pthread_t threads[WRITERS];
    for (unsigned i = 0; i < WRITERS; i++) {
        writers[i] = (writer){.filter = &filter, .number = i};
        assert_int_equal(pthread_create(&threads[i], NULL, toggle_at_random, &writers[i]), 0);
    }
    assert_in_range(rs_filter_collect(&filter, NULL, 0), 0, WRITERS * IDS_EACH);

    size_t expected = 0;
    for (unsigned i = 0; i < WRITERS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(writers[i].disagreements, 0);
        for (unsigned index = 0; index < IDS_EACH; index++) {
            assert_int_equal(rs_filter_accept(&filter, id_of(i, index)), writers[i].model[index]);
            expected += writers[i].model[index];
        }
    }
    int32_t found[WRITERS * IDS_EACH];
    assert_int_equal(rs_filter_collect(&filter, found, (size_t)WRITERS * IDS_EACH), expected);
    for (size_t i = 0; i < expected; i++) {
        assert_true(rs_filter_accept(&filter, found[i]));
        rs_filter_remove(&filter, found[i]);
    }
    rs_filter_close(&filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(remap_is_its_own_inverse),
                                       cmocka_unit_test(neighbours_land_on_different_lines),
                                       cmocka_unit_test(holds_the_extremes_and_refuses_the_rest),
                                       cmocka_unit_test(agrees_with_a_model_under_concurrent_use)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
