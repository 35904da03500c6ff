#include "hotspot/epochs.h"
#include "unit.h"

#include <pthread.h>

enum { WRITERS = 4, RENEWALS = 500000, REGION = 7 };

static rs_unit_epoch shared;

static void *renew_often(void *unused) {
    for (int i = 0; i < RENEWALS; i++)
        rs_epochs_renew(&shared, REGION);
    return unused;
}

/* A lost renewal leaves an epoch at a value that a reader has already seen, and its stale marks then stand.
 */
static void no_renewal_is_lost(void **state) {
    (void)state;
    uint32_t unit = rs_epochs_of_unit(&shared);
    uint32_t region = rs_epochs_of_region(REGION);
    pthread_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        assert_int_equal(pthread_create(&writers[i], NULL, renew_often, NULL), 0);
    for (int i = 0; i < WRITERS; i++)
        pthread_join(writers[i], NULL);
    assert_int_equal(rs_epochs_of_unit(&shared) - unit, WRITERS * RENEWALS);
    assert_int_equal(rs_epochs_of_region(REGION) - region, WRITERS * RENEWALS);
}

static void a_unit_ignores_its_neighbour(void **state) {
    (void)state;
    rs_unit_epoch units[2] = {0};
    uint32_t still = rs_epochs_of_unit(&units[0]);
    uint32_t region = rs_epochs_of_region(REGION);
    rs_epochs_renew(&units[1], REGION);
    assert_int_equal(rs_epochs_of_unit(&units[0]), still);
    assert_int_not_equal(rs_epochs_of_unit(&units[1]), still);
    assert_int_not_equal(rs_epochs_of_region(REGION), region);
    rs_epochs_renew_all();
    assert_int_not_equal(rs_epochs_of_unit(&units[0]), still);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_renewal_is_lost),
                                       cmocka_unit_test(a_unit_ignores_its_neighbour)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
