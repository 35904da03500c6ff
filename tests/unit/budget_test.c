/* The marker's memory and time on heaps that are full of one special kind of object. */
#include "os/account.h"
#include "uniform_heap.h"

typedef enum kind { PLAIN, SOFT, FINAL, QUEUED, DISCOVERED_LIST, QUEUES, CHUNKS, KINDS } kind;

enum { MANY = 400000, FRAME_WORDS = 16 };

static uint64_t new_one(kind wanted, uint64_t previous) {
    static const uint32_t classes[KINDS] = {C_NODE, C_SOFT, C_FINAL, C_FINAL, C_WEAK, C_QUEUE, C_CHUNK};
    uint64_t object = uniform_new(classes[wanted], wanted == CHUNKS ? FRAME_WORDS : 0);
    uint64_t target = wanted == DISCOVERED_LIST ? 0 : uniform_new(wanted == QUEUES ? C_NODE : C_BYTES, 8);
    if (wanted == CHUNKS)
        memcpy(uniform.memory + object + FIRST_SLOT, &(uintptr_t){uniform.heap.base + target}, 8);
    else
        uniform_set(object, REFERENT, target);
    if (wanted == QUEUED || wanted == QUEUES)
        uniform_set(object, NEXT, wanted == QUEUED ? object : target);
    if (wanted == DISCOVERED_LIST)
        uniform_set(object, DISCOVERED, previous);
    return object;
}

/* Returns the live bytes. */
static uint64_t build(kind wanted, uint32_t count) {
    uniform_reset();
    uniform.root = uniform_new(C_ARRAY, count);
    uint64_t object = 0;
    for (uint32_t i = 0; i < count; i++)
        uniform_set(uniform.root, i, object = new_one(wanted, object));
    return uniform.top - uniform.root;
}

static uniform_result mark_within(uint64_t bytes, uint32_t workers, bool concurrent, bool with_holders) {
    uint64_t held = rs_account_held();
    rs_account_set_limit(held + bytes);
    uniform_result result = uniform_mark(workers, concurrent, with_holders);
    rs_account_set_limit(UINT64_MAX);
    assert_int_equal(rs_account_held(), held);
    return result;
}

/* Half of the 8 MiB that the manual allows is left for a JVM's classes. */
static void every_kind_takes_six_percent_and_the_time_of_any_object(void **state) {
    (void)state;
    uint64_t plain_effort = 0;
    for (kind wanted = PLAIN; wanted < KINDS; wanted++) {
        uint64_t live = build(wanted, MANY);
        for (int concurrent = 0; concurrent < 2; concurrent++) {
            uniform_result result = mark_within(live * 6 / 100 + (4 << 20), 1, concurrent, true);
            assert_int_equal(result.ending, RS_MARK_RUNNING);
            assert_int_equal(result.live_bytes, live);
            assert_int_equal(result.finalizable, wanted == QUEUED ? MANY : 0);
            plain_effort = wanted == PLAIN ? result.effort : plain_effort;
            assert_in_range(result.effort, 1, (wanted == CHUNKS ? FRAME_WORDS : 5) * plain_effort);
        }
    }
}

static void under_any_limit_it_is_right_or_gives_up_and_returns_all(void **state) {
    (void)state;
    unsigned seed = 1;
    unsigned finished = 0;
    for (int round = 0; round < 20 * KINDS; round++) {
        uint64_t live = build(round % KINDS, 1 + (uint32_t)rand_r(&seed) % 20000);
        int way = rand_r(&seed);
        uniform_result result =
            mark_within((uint64_t)rand_r(&seed) % (4 << 20), 1 + way % 2, way & 2, way & 4);
        if (result.ending != RS_MARK_OUT_OF_ROOM) {
            assert_int_equal(result.live_bytes, live);
            finished++;
        }
    }
    assert_in_range(finished, 2 * KINDS, 18 * KINDS);
}

static void take_the_memory_away(void) {
    static unsigned looks;
    if (++looks == 20)
        rs_account_set_limit(rs_account_held() - 1);
}

static void it_gives_up_when_the_application_grows(void **state) {
    (void)state;
    build(PLAIN, MANY);
    uniform.on_pause_count = take_the_memory_away;
    assert_int_equal(mark_within(SPAN, 1, true, false).ending, RS_MARK_OUT_OF_ROOM);
}

static void classes_past_the_tables_room_end_the_marking(void **state) {
    (void)state;
    uniform_reset();
    uniform.root = uniform_new(C_ARRAY, 5000);
    for (uint32_t i = 0; i < 5000; i++)
        uniform_set(uniform.root, i, uniform_new(C_END + i, 0));
    assert_int_equal(uniform_mark(1, true, false).ending, RS_MARK_TOO_MANY_CLASSES);
}

static void a_sum_below_zero_counts_as_nothing(void **state) {
    (void)state;
    rs_totals totals;
    rs_worker_stats stats = {0};
    rs_total total = {0};
    assert_true(rs_totals_open(&totals, 2, 100, true));
    assert_true(rs_totals_adjust(&totals, 1, 7, -24, -1, &stats) &&
                rs_totals_adjust(&totals, 1, 9, 16, 1, &stats));
    assert_true(rs_totals_next(&totals, 1, &total) && total.key == 9 && total.sum == 16);
    assert_false(rs_totals_next(&totals, 1, &total));
    rs_totals_close(&totals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_takes_six_percent_and_the_time_of_any_object),
        cmocka_unit_test(under_any_limit_it_is_right_or_gives_up_and_returns_all),
        cmocka_unit_test(it_gives_up_when_the_application_grows),
        cmocka_unit_test(classes_past_the_tables_room_end_the_marking),
        cmocka_unit_test(a_sum_below_zero_counts_as_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
