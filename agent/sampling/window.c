#include "sampling/window.h"

#include "os/sparse.h"

#include <math.h>
#include <string.h>

#define REMAINDERS 256
/* More periods without a sample mean that one thread blocked the signal, which says nothing of the others. */
#define MOST_MISSED 15
#define OPENED_AT_ONCE (RS_WINDOW_SAMPLES / 24)

static uint32_t next_random(rs_window *window) {
    window->random = window->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(window->random >> 32);
}

static bool one_in(rs_window *window, uint32_t count) {
    return (uint64_t)next_random(window) * count >> 32 == 0;
}

/* Thins the old samples as much as new ones will be, so that both stay equally likely to be there. */
static void thin(rs_window *window) {
    uint32_t bits = ++window->thinning_bits;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < window->count; i++) {
        rs_sample sample = window->samples[i];
        if (sample.thinning_bits < bits) {
            if (!one_in(window, 1U << (bits - sample.thinning_bits)))
                continue;
            sample.thinning_bits = bits;
            sample.weight = 1U << bits;
        }
        window->samples[kept++] = sample;
    }
    window->count = kept;
}

void rs_window_add(rs_window *window, const rs_sample *sample) {
    while (window->count == RS_WINDOW_SAMPLES)
        thin(window);
    uint32_t weight = 1U << window->thinning_bits;
    if (!one_in(window, weight))
        return;
    if (window->count == window->opened) {
        if (!rs_sparse_open(window->samples + window->opened, OPENED_AT_ONCE * sizeof *sample))
            return;
        window->opened += OPENED_AT_ONCE;
    }
    window->samples[window->count] = *sample;
    window->samples[window->count].thinning_bits = window->thinning_bits;
    window->samples[window->count++].weight = weight;
}

/* Returns the end of the run of samples that one rate took, from first on, and the time for which each
 * stands. That is more than the period where the kernel's tick is slower than the timers, or ticks are lost.
 */
static uint32_t measure_run(const rs_window *window, uint32_t first, double *each_us) {
    uint32_t period_us = window->samples[first].period_us;
    uint64_t periods = 0;
    uint32_t end = first;
    for (; end < window->count && window->samples[end].period_us == period_us; end++)
        periods +=
            1 + (window->samples[end].missed < MOST_MISSED ? window->samples[end].missed : MOST_MISSED);
    *each_us = (double)period_us * (double)periods / (end - first);
    return end;
}

/* What rounding takes from a sample goes to the next of the same thread. With one remainder for all, threads
 * that are sampled in turn could have every unit fall to the same one. */
void rs_window_weigh(rs_window *window) {
    uint64_t taken = 0;
    double total_us = 0;
    double each_us = 0;
    for (uint32_t i = 0, end = 0; i < window->count; i++) {
        end = i < end ? end : measure_run(window, i, &each_us);
        taken += UINT64_C(1) << window->samples[i].thinning_bits;
        total_us += each_us * (1U << window->samples[i].thinning_bits);
    }
    double remainders[REMAINDERS] = {0};
    for (uint32_t i = 0, end = 0; total_us > 0 && i < window->count; i++) {
        rs_sample *sample = &window->samples[i];
        double *remainder = &remainders[sample->thread % REMAINDERS];
        end = i < end ? end : measure_run(window, i, &each_us);
        *remainder += each_us * (1U << sample->thinning_bits) * (double)taken / total_us;
        sample->weight = (uint32_t)floor(*remainder + 0.5);
        *remainder -= sample->weight;
    }
}

uint32_t rs_window_expire(rs_window *window, uint32_t now_ms, uint64_t length_ms) {
    uint32_t old = 0;
    while (old < window->count && (int32_t)(now_ms - window->samples[old].time_ms) >= (int64_t)length_ms)
        old++;
    window->count -= old;
    if (old)
        memmove(window->samples, window->samples + old, window->count * sizeof(rs_sample));
    if (window->thinning_bits && window->count < RS_WINDOW_SAMPLES / 4)
        window->thinning_bits = window->count ? window->thinning_bits - 1 : 0;
    return old;
}

uint32_t rs_window_keep(rs_window *window, bool (*keep)(const rs_sample *sample, void *argument),
                        void *argument) {
    uint32_t before = window->count;
    window->count = 0;
    for (uint32_t i = 0; i < before; i++) {
        if (keep(&window->samples[i], argument))
            window->samples[window->count++] = window->samples[i];
    }
    return before - window->count;
}

void rs_window_prune_names(const rs_window *window, rs_names *names) {
    bool used[RS_MAX_NAMES] = {0};
    for (uint32_t i = 0; i < window->count; i++) {
        const rs_sample *sample = &window->samples[i];
        used[sample->thread_name] = used[sample->pool] = used[sample->class_name] = true;
        used[sample->field] = used[sample->method] = used[sample->partner.class_name] = true;
    }
    rs_names_keep(names, used);
}
