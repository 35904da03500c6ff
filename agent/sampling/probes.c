#include "sampling/probes.h"

/* A class is a suspect with so many contested samples among so many. */
#define HINTS 3
#define HINT_SAMPLES 200
/* More than a finding needs for high confidence, and what it needs at least. */
#define ENOUGH_PAIRS 64
#define USEFUL_PAIRS 8
/* A probe is given this long, and more for each pair that it finds. */
#define PATIENCE_MS 1500
#define PATIENCE_PER_PAIR_MS 400
/* A probe's time passes only as fast as two busy threads would have given its samples, so that it gets as
 * far in a JVM that is short of CPU. */
#define MS_PER_SAMPLE 2
#define SHORTEST_REST_MS 2000
#define LONGEST_REST_MS 64000
/* In the long run probes take one part in so many of the time. Repeats may use half of the debt, so that a
 * new suspect never has to wait. */
#define PAYMENT_PARTS 25
#define MOST_DEBT_MS 16000

static void rest(rs_suspect *suspect, uint32_t now_ms, uint32_t length_ms) {
    *suspect = (rs_suspect){.rest_began_ms = now_ms, .rest_ms = length_ms};
}

/* The pairs leave the window after a whole one, and must have been renewed by then. */
static void rest_with_pairs(rs_probes *probes, rs_name name, uint32_t now_ms) {
    rest(&probes->suspects[name], now_ms, probes->window_ms / 2 + 1);
    probes->running &= probes->probed != name;
}

static bool may_probe(const rs_probes *probes, const rs_suspect *suspect, uint32_t now_ms) {
    if (!suspect->rest_ms)
        return probes->debt_ms + PATIENCE_MS <= MOST_DEBT_MS;
    return (int32_t)(now_ms - suspect->rest_began_ms) >= (int32_t)suspect->rest_ms &&
           probes->debt_ms <= MOST_DEBT_MS / 2;
}

void rs_probes_clear(rs_probes *probes) {
    for (rs_suspect *suspect = probes->suspects; suspect < probes->suspects + RS_MAX_NAMES; suspect++)
        if (suspect->hints || suspect->pairs || suspect->rest_ms)
            *suspect = (rs_suspect){0};
    probes->debt_ms = 0;
    probes->running = probes->at_full_rate = false;
}

void rs_probes_note(rs_probes *probes, const rs_sample *sample) {
    rs_suspect *suspect = &probes->suspects[sample->class_name];
    probes->sparse_samples += sample->sparse;
    probes->dense_samples += !sample->sparse;
    if (!sample->contested)
        return;
    if (!sample->sparse) {
        if (sample->partner.thread && ++suspect->pairs >= ENOUGH_PAIRS)
            rest_with_pairs(probes, sample->class_name, sample->time_ms);
        return;
    }
    if (!suspect->hints || probes->sparse_samples - suspect->first_hint > HINT_SAMPLES) {
        suspect->hints = 0;
        suspect->first_hint = probes->sparse_samples;
    }
    if (++suspect->hints < HINTS || probes->running || !may_probe(probes, suspect, sample->time_ms))
        return;
    suspect->pairs = 0;
    probes->running = true;
    probes->spent_ms = 0;
    probes->probed = sample->class_name;
}

/* Whole parts only, so that frequent calls lose nothing to rounding. */
static void keep_accounts(rs_probes *probes, uint32_t now_ms) {
    uint32_t payment = (now_ms - probes->paid_ms) / PAYMENT_PARTS;
    uint32_t passed_ms = payment * PAYMENT_PARTS;
    if (!passed_ms)
        return;
    uint32_t worked_ms = probes->dense_samples * MS_PER_SAMPLE;
    uint32_t spent_ms = !probes->at_full_rate ? 0 : worked_ms < passed_ms ? worked_ms : passed_ms;
    probes->dense_samples = 0;
    probes->paid_ms += passed_ms;
    probes->spent_ms += spent_ms;
    probes->debt_ms += spent_ms;
    probes->debt_ms -= payment < probes->debt_ms ? payment : probes->debt_ms;
}

static void give_up(rs_probes *probes, uint32_t now_ms) {
    rs_suspect *suspect = &probes->suspects[probes->probed];
    uint32_t doubled = suspect->rest_ms ? 2 * suspect->rest_ms : SHORTEST_REST_MS;
    if (suspect->pairs >= USEFUL_PAIRS)
        rest_with_pairs(probes, probes->probed, now_ms);
    else
        rest(suspect, now_ms, doubled < LONGEST_REST_MS ? doubled : LONGEST_REST_MS);
    probes->running = false;
}

bool rs_probes_step(rs_probes *probes, uint32_t now_ms) {
    keep_accounts(probes, now_ms);
    uint32_t patience_ms = PATIENCE_MS + probes->suspects[probes->probed].pairs * PATIENCE_PER_PAIR_MS;
    if (probes->running && (probes->spent_ms >= patience_ms || probes->debt_ms >= MOST_DEBT_MS))
        give_up(probes, now_ms);
    probes->at_full_rate = probes->running;
    return probes->running;
}
