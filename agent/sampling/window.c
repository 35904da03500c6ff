#include "sampling/window.h"

#include "os/sparse.h"

#include <math.h>
#include <string.h>

#define REMAINDERS 256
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

static uint64_t time_of(const rs_sample *sample, uint32_t shortest_us) {
    return (uint64_t)(sample->period_us > shortest_us ? sample->period_us : shortest_us)
           << sample->thinning_bits;
}

/* What rounding takes from a sample goes to the next of the same thread. With one remainder for all, threads
 * that are sampled in turn could have every unit fall to the same one. */
void rs_window_weigh(rs_window *window, uint32_t shortest_us) {
    uint64_t taken = 0;
    uint64_t total_us = 0;
    for (uint32_t i = 0; i < window->count; i++) {
        taken += UINT64_C(1) << window->samples[i].thinning_bits;
        total_us += time_of(&window->samples[i], shortest_us);
    }
    if (!total_us)
        return;
    double unit_us = (double)total_us / (double)taken;
    double remainders[REMAINDERS] = {0};
    for (rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        double *remainder = &remainders[sample->thread % REMAINDERS];
        *remainder += (double)time_of(sample, shortest_us) / unit_us;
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
