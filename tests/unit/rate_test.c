/* sample=auto on a simulated JVM: the budget, and what probes for sharing find and cost. */
#include "os/clock.h"
#include "sampling/pairs.h"
#include "sampling/probes.h"
#include "sampling/rate.h"

#include "unit.h"

#include <stdlib.h>
#include <string.h>

#define TICK_MS 4
#define REFRESH_MS 100
#define WINDOW_MS 60000
#define MOST_THREADS 64
#define SHARED_LINE UINT64_C(0x700000000)
/* The samples' clock wraps during each run. */
#define START_MS (UINT64_C(0xFFFFFFFF) - 5000)

typedef struct program {
    unsigned threads;
    unsigned shared_percent; /* of the samples of threads 1 and 2, those on a line that both write */
    bool in_turn;            /* those two take the line in turns of 400 ms, and so never contend */
} program;

typedef struct outcome {
    unsigned samples;
    unsigned full_rate_ms;
    unsigned found_ms;       /* when there were eight pairs; 0 if never */
    unsigned longest_gap_ms; /* between two pairs after that */
} outcome;

static rs_pairing pairing;
static rs_probes probes;

static rs_sample sample_of(program run, unsigned thread, unsigned ms, unsigned *seed) {
    bool shares = thread < 2 && (unsigned)rand_r(seed) % 100 < run.shared_percent &&
                  (!run.in_turn || (ms / 400 % 2 == thread && ms % 400 > 20));
    return (rs_sample){.thread = thread + 1,
                       .cpu = (uint16_t)thread,
                       .time_ms = (uint32_t)(START_MS + ms),
                       .address = shares ? SHARED_LINE + 8 * thread : (thread + 1) * UINT64_C(4096),
                       .class_name = shares ? 1 : 2,
                       .bytes = 8,
                       .write = rand_r(seed) % 2};
}

static outcome simulate(program run, unsigned length_ms, unsigned seed) {
    memset(&pairing, 0, sizeof pairing);
    rs_probes_clear(&probes);
    probes.window_ms = WINDOW_MS;
    rs_rate rate = {0};
    outcome result = {0};
    unsigned due_ms[MOST_THREADS] = {0};
    unsigned period_ms = 0;
    unsigned pairs = 0;
    unsigned paired_ms = 0;
    uint64_t sampled_ns = 0;
    for (unsigned ms = 0; ms < length_ms; ms += TICK_MS) {
        uint64_t now_ns = (START_MS + ms) * RS_MS;
        if (ms % REFRESH_MS == 0) {
            rs_need need =
                rs_probes_step(&probes, (uint32_t)(START_MS + ms)) ? RS_NEED_PAIRS : RS_NEED_OVERVIEW;
            unsigned chosen_ms = 1000 / rs_rate_choose(&rate, need, sampled_ns, now_ns);
            for (unsigned thread = 0; thread < run.threads && chosen_ms != period_ms; thread++)
                due_ms[thread] = ms + (unsigned)rand_r(&seed) % chosen_ms;
            period_ms = chosen_ms;
            sampled_ns = 0;
        }
        result.full_rate_ms += period_ms == TICK_MS ? TICK_MS : 0;
        for (unsigned thread = 0; thread < run.threads; thread++) {
            if (ms < due_ms[thread])
                continue;
            due_ms[thread] += period_ms;
            rs_sample sample = sample_of(run, thread, ms, &seed);
            sample.sparse = period_ms > TICK_MS;
            rs_pair_up(&pairing, &sample, 0, now_ns, period_ms * RS_MS);
            rs_probes_note(&probes, &sample);
            sampled_ns += period_ms * RS_MS;
            result.samples++;
            if (!sample.partner.thread)
                continue;
            if (result.found_ms && ms - paired_ms > result.longest_gap_ms)
                result.longest_gap_ms = ms - paired_ms;
            paired_ms = ms;
            result.found_ms = ++pairs == 8 ? ms : result.found_ms;
        }
    }
    return result;
}

static void the_budget_is_for_the_whole_jvm(void **state) {
    (void)state;
    assert_in_range(simulate((program){.threads = 1}, 100000, 1).samples, 990, 1010);
    for (unsigned threads = 2; threads <= 16; threads *= 2) {
        outcome result = simulate((program){.threads = threads}, 100000, threads);
        assert_in_range(result.samples, 1300, 3000);
        assert_int_equal(result.full_rate_ms, 0);
    }
}

static void sharing_is_found_soon_and_stays_in_the_window(void **state) {
    (void)state;
    static const program runs[] = {{2, 100, false}, {2, 20, false}, {16, 100, false}};
    for (unsigned seed = 0; seed < 30; seed++) {
        outcome result = simulate(runs[seed % 3], 300000, seed);
        assert_in_range(result.found_ms, 1, 15000);
        if (runs[seed % 3].shared_percent == 100)
            assert_true(result.longest_gap_ms < WINDOW_MS && result.full_rate_ms < 300000 / 50);
    }
}

static void probes_take_a_bounded_share_of_the_time(void **state) {
    (void)state;
    static const program runs[] = {{2, 100, true}, {2, 10, false}};
    for (unsigned seed = 0; seed < 6; seed++)
        assert_in_range(simulate(runs[seed % 2], 1000000, seed).full_rate_ms, 1,
                        16000 + 1000000 / 25 + REFRESH_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_budget_is_for_the_whole_jvm),
                                       cmocka_unit_test(sharing_is_found_soon_and_stays_in_the_window),
                                       cmocka_unit_test(probes_take_a_bounded_share_of_the_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
