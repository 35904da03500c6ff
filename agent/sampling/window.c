#include "sampling/window.h"

#include <string.h>

static uint32_t next_random(rs_window *window) {
    window->random = window->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(window->random >> 32);
}

static bool one_in(rs_window *window, uint32_t count) {
    return (uint64_t)next_random(window) * count >> 32 == 0;
}

/* Brings every sample up to the new weight, so that old and new ones stay equally likely to be there. */
static void thin(rs_window *window) {
    uint32_t weight = 1U << ++window->thinning_bits;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < window->count; i++) {
        rs_sample sample = window->samples[i];
        if (sample.weight < weight && !one_in(window, weight / sample.weight))
            continue;
        sample.weight = sample.weight < weight ? weight : sample.weight;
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
    window->samples[window->count] = *sample;
    window->samples[window->count++].weight = weight;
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
