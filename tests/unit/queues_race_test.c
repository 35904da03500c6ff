/* The mark task's queues and totals, with real threads. */
#include "mark/queues.h"
#include "mark/totals.h"

#include "unit.h"

#include <sched.h>

enum { WORKERS = 4, PACKETS = 120000, FAN_OUT = 3, REGIONS = 7, KEYS = 300 };

static rs_queues queues;
static rs_totals totals;
/* Plain memory: only the queues order a packet's producer before its consumer. */
static uint8_t pushed[PACKETS + 1], taken[PACKETS + 1];

/* The packets form a tree, so wide that the workers' own queues overflow. */
static bool work_off_packet(uint32_t worker) {
    uint64_t packet = rs_queues_acquire(&queues, worker);
    if (!packet)
        return false;
    taken[packet] += pushed[packet];
    for (uint64_t child = FAN_OUT * packet - 1; child <= FAN_OUT * packet + 1 && child <= PACKETS; child++) {
        pushed[child] = 1;
        rs_queues_push(&queues, worker, child);
    }
    static uint64_t sums[WORKERS][KEYS];
    uint32_t key = (uint32_t)(1 + packet % (KEYS - 1));
    sums[worker][key] = packet;
    rs_totals_add(&totals, (uint32_t)(packet % REGIONS), &key, 1, sums[worker], &queues.own[worker].stats);
    rs_queues_release(&queues, worker);
    return true;
}

static void *work_off_tree(void *argument) {
    while (!rs_queues_idle(&queues)) {
        if (!work_off_packet((uint32_t)(uintptr_t)argument))
            sched_yield();
    }
    return NULL;
}

static void check_statistics(void) {
    uint64_t pushes = 0;
    uint64_t acquired = 0;
    uint64_t overflowed = 0;
    for (int i = 0; i < WORKERS; i++) {
        const rs_worker_stats *stats = &queues.own[i].stats;
        uint64_t pops = 0;
        for (int kind = 0; kind < RS_POP_KINDS; kind++) {
            const rs_pop_counts *counts = &stats->pops[kind];
            assert_int_equal(counts->attempts,
                             counts->successes + counts->lost + counts->empty + counts->looked_empty);
            pops += counts->successes;
        }
        for (int kind = 0; kind < RS_PUSH_KINDS; kind++)
            pushes += stats->pushes[kind].successes;
        assert_int_equal(pops, stats->acquired);
        assert_int_equal(stats->released, stats->acquired);
        acquired += stats->acquired;
        overflowed += stats->pushes[RS_PUSH_SHARED].successes;
    }
    assert_int_equal(pushes, PACKETS);
    assert_int_equal(acquired, PACKETS);
    assert_true(overflowed > 0);
}

static void every_packet_is_taken_once(void **state) {
    (void)state;
    assert_true(rs_queues_open(&queues, WORKERS));
    assert_true(rs_totals_open(&totals, REGIONS, KEYS, false));
    pushed[1] = 1;
    assert_true(rs_queues_push_outside(&queues, 0, 1));
    /* One begins alone: four that share evenly may never fill a queue. */
    while (!queues.own[0].stats.pushes[RS_PUSH_SHARED].successes)
        assert_true(work_off_packet(0));
    pthread_t threads[WORKERS];
    for (uintptr_t i = 0; i < WORKERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_off_tree, (void *)i), 0);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);

    uint64_t expected[REGIONS] = {0};
    for (uint64_t packet = 1; packet <= PACKETS; packet++) {
        assert_int_equal(taken[packet], 1);
        expected[packet % REGIONS] += packet;
    }
    for (uint32_t region = 0; region < REGIONS; region++) {
        uint64_t sum = 0;
        for (rs_total total = {0}; rs_totals_next(&totals, region, &total);)
            sum += total.sum;
        assert_int_equal(sum, expected[region]);
    }
    check_statistics();
    rs_totals_close(&totals);
    rs_queues_close(&queues);
}

static void the_shared_queue_grows_to_take_any_overflow(void **state) {
    (void)state;
    assert_true(rs_queues_open(&queues, 1));
    for (uint64_t packet = 1; packet <= 5 * RS_QUEUE_PACKETS; packet++)
        assert_true(rs_queues_push(&queues, 0, packet));
    uint64_t count = 0;
    for (uint64_t packet = 0; (packet = rs_queues_acquire(&queues, 0)); rs_queues_release(&queues, 0)) {
        if (++count <= RS_QUEUE_PACKETS)
            assert_int_equal(packet, count);
    }
    assert_int_equal(count, 5 * RS_QUEUE_PACKETS);
    assert_true(rs_queues_idle(&queues));
    rs_queues_close(&queues);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_packet_is_taken_once),
                                       cmocka_unit_test(the_shared_queue_grows_to_take_any_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
