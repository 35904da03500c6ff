/* Seeded services whose true holders are known at every moment, surveyed as the agent would: at irregular
 * times, at once when the heap has risen by a tenth, and with the largest error that a survey may have. */
#pragma once

#include "advice/rise.h"
#include "liveness/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MODEL_HEAP 4294967296.0
#define MODEL_DAY 86400.0

typedef enum model_shape {
    STEADY,
    SAWTOOTH, /* a buffer that fills evenly, and is flushed */
    BATCH,    /* loaded within a minute, worked on, and let go */
    WARM_UP,  /* a cache that fills ever more slowly */
    BOUNDED,  /* a cache that fills evenly up to its bound */
    LEAK,
    LEAK_BESIDE_SAWTOOTH,
    LEAK_BESIDE_BATCH,
    LEAK_IN_STEPS,
    LEAK_BY_DAY, /* at a tenth of the pace at night */
    MODEL_SHAPES
} model_shape;

static const char *const model_names[MODEL_SHAPES] = {"steady",
                                                      "sawtooth",
                                                      "batch",
                                                      "warm-up",
                                                      "bounded cache",
                                                      "leak",
                                                      "leak beside a sawtooth",
                                                      "leak beside batches",
                                                      "leak in steps",
                                                      "leak by day"};

/* Sizes are shares of the heap, and times are seconds. */
typedef struct model {
    model_shape shape;
    uint64_t seed;
    double noise, base, height, period, ramp;
    double leak_start, fill_time;
    double survey_period, duration;
} model;

typedef struct model_result {
    double first_alarm, last_alarm; /* negative if there was none */
    double filled_at_alarm;         /* the share of the leak's time to fill the heap that had passed */
    unsigned surveys, rising, alarmed, wrong_holder, onsets;
    double rate_error; /* relative, at the last alarm */
} model_result;

static inline double model_random(model *m) {
    m->seed = m->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)((m->seed ^ m->seed >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 11) / 0x1p53;
}

/* Evenly on a logarithmic scale. */
static inline double model_between(model *m, double low, double high) {
    return low * pow(high / low, model_random(m));
}

static inline model model_new(model_shape shape, uint64_t seed, double noise) {
    model m = {.shape = shape, .seed = seed * 977 + shape, .noise = noise};
    m.base = model_between(&m, 0.02, 0.45);
    m.height = model_between(&m, 0.03, 0.3);
    m.fill_time = model_between(&m, shape == LEAK_BY_DAY ? 3 * MODEL_DAY : 60, 14 * MODEL_DAY);
    m.leak_start = model_random(&m) < 0.5 ? 0 : m.fill_time * model_random(&m);
    m.ramp = model_between(&m, 2, 60);
    m.period = shape == BATCH      ? model_between(&m, 300, MODEL_DAY)
               : shape == WARM_UP  ? model_between(&m, 5, 1800)
               : shape == BOUNDED  ? model_between(&m, 60, MODEL_DAY)
               : shape == SAWTOOTH ? model_between(&m, 15, 3600)
                                   : model_between(&m, 15, fmin(3600, m.fill_time / 2));
    m.duration = shape >= LEAK ? m.leak_start + m.fill_time * 0.9 : fmin(7 * MODEL_DAY, 200 * m.period);
    m.duration = shape == STEADY ? 7 * MODEL_DAY : shape == BOUNDED ? 3 * m.period : m.duration;
    m.survey_period = fmax(m.duration / 1500, model_between(&m, 10, fmin(300, fmax(10, m.duration / 30))));
    return m;
}

static inline double model_swing(const model *m, double time) {
    double phase = fmod(time, m->period);
    switch (m->shape) {
    case SAWTOOTH:
    case LEAK_BESIDE_SAWTOOTH:
        return m->height * phase / m->period;
    case BATCH:
    case LEAK_BESIDE_BATCH:
        return phase < 0.7 * m->period ? 0 : m->height * fmin(1, (phase - 0.7 * m->period) / m->ramp);
    case WARM_UP:
        return m->height * (1 - exp(-time / m->period));
    case BOUNDED:
        return m->height * fmin(1, time / m->period);
    default:
        return 0;
    }
}

static inline double model_leak_room(const model *m) {
    return 1 - m->base - (m->shape == LEAK_BESIDE_SAWTOOTH || m->shape == LEAK_BESIDE_BATCH ? m->height : 0);
}

static inline double model_leak(const model *m, double time) {
    double age = m->shape < LEAK ? 0 : fmax(0, time - m->leak_start);
    if (m->shape == LEAK_IN_STEPS)
        age -= fmod(age, m->fill_time / 30);
    if (m->shape == LEAK_BY_DAY) {
        double day = fmod(age, MODEL_DAY);
        age += (fmin(day, MODEL_DAY / 2) + fmax(0, day - MODEL_DAY / 2) / 10) / 0.55 - day;
    }
    return model_leak_room(m) * age / m->fill_time;
}

/* App.INSTANCE retains all the others. Shop.orders leaks Order objects, whose bulk is Order.items. */
enum { MODEL_APP, MODEL_ORDERS, MODEL_ITEMS, MODEL_TABLE, MODEL_BUFFER, MODEL_HOLDERS };

static inline void model_survey(model *m, rs_snapshot *snapshot, double time) {
    static rs_holder list[MODEL_HOLDERS] = {{"App.INSTANCE", RS_HOLDER_STATIC, .within = RS_UNKNOWN},
                                            {"Shop.orders", RS_HOLDER_FIELD, .within = MODEL_APP},
                                            {"Order.items", RS_HOLDER_FIELD, .within = MODEL_ORDERS},
                                            {"Shop.table", RS_HOLDER_FIELD, .within = MODEL_APP},
                                            {"Shop.buffer", RS_HOLDER_FIELD, .within = MODEL_APP}};
    double leak = model_leak(m, time);
    double live = m->base + leak + model_swing(m, time);
    double truth[MODEL_HOLDERS] = {live - m->base / 5, leak, leak * 0.97, m->base / 2, model_swing(m, time)};
    for (int i = 0; i < MODEL_HOLDERS; i++) {
        double error = fmin(m->noise * live, truth[i] / 2) * (2 * model_random(m) - 1);
        list[i].bytes = truth[i] < live / 200 ? 0 : (uint64_t)((truth[i] + error) * MODEL_HEAP);
    }
    list[MODEL_ITEMS].instances = (uint64_t)(leak * MODEL_HEAP / 1000);
    rs_scan *scan = &snapshot->scan;
    scan->live_bytes = (uint64_t)(live * (1 + m->noise * (2 * model_random(m) - 1)) * MODEL_HEAP);
    scan->holders.list = list;
    scan->holders.count = MODEL_HOLDERS;
    snapshot->now_ns = scan->time_ns = (uint64_t)(time * 1e9);
    rs_history_add_marking(snapshot);
    rs_history_add_holders(snapshot);
    snapshot->history.rise = rs_find_rise(snapshot);
}

static inline double model_next_survey(model *m, double time) {
    double gap = m->survey_period * (1 + model_random(m) / 2);
    double level = model_leak(m, time) + model_swing(m, time);
    for (int step = 1; step < 10; step++) {
        double then = time + gap * step / 10;
        if (model_leak(m, then) + model_swing(m, then) >= level + 0.1)
            return then;
    }
    return time + gap;
}

static inline model_result model_run(model *m) {
    static rs_snapshot snapshot;
    model_result result = {.first_alarm = -1, .last_alarm = -1};
    rs_history_clear(&snapshot.history);
    snapshot.jvm = (rs_jvm){.max_heap_bytes = (uint64_t)MODEL_HEAP, .concurrent = m->noise > 0.02};
    const rs_rise *rise = &snapshot.history.rise;
    double time = 3;
    while (time < m->duration) {
        bool before = rise->trend.state == RS_TREND_LEAKING;
        model_survey(m, &snapshot, time);
        result.surveys++;
        result.rising += rise->trend.state == RS_TREND_RISING;
        if (rise->trend.state == RS_TREND_LEAKING) {
            if (!result.alarmed++) {
                result.first_alarm = time;
                result.filled_at_alarm = (time - m->leak_start) / m->fill_time;
            }
            result.last_alarm = time;
            result.onsets += !before;
            result.wrong_holder +=
                strcmp(rise->culprit.names[0], m->shape < LEAK ? "Shop.buffer" : "Shop.orders") != 0;
            result.rate_error =
                fabs(rise->trend.bytes_per_s / (model_leak_room(m) * MODEL_HEAP / m->fill_time) - 1);
        }
        time = model_next_survey(m, time);
    }
    return result;
}

/* What became of many services of one shape. */
typedef struct model_tally {
    unsigned runs, surveys, rising_surveys, alarmed_surveys, wrong_holder, onsets;
    unsigned alarmed; /* runs */
    unsigned late;    /* runs with an alarm after their second period, or with none by 3/4 of their leak */
    double filled_at_alarm, rate_error; /* summed over the runs with an alarm */
} model_tally;

static inline model_tally model_try(model_shape shape, double noise, uint64_t first_seed, unsigned runs) {
    model_tally tally = {.runs = runs};
    for (unsigned run = 0; run < runs; run++) {
        model m = model_new(shape, first_seed + run, noise);
        model_result result = model_run(&m);
        tally.surveys += result.surveys;
        tally.rising_surveys += result.rising;
        tally.alarmed_surveys += result.alarmed;
        tally.wrong_holder += result.wrong_holder;
        tally.onsets += result.onsets;
        tally.alarmed += result.alarmed > 0;
        tally.late += shape >= LEAK ? !result.alarmed || result.filled_at_alarm > 0.75
                                    : result.last_alarm > (shape == WARM_UP ? 4 : 2) * m.period;
        tally.filled_at_alarm += result.filled_at_alarm;
        tally.rate_error += result.rate_error;
    }
    return tally;
}
