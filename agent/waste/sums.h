/* What the measurement of waste adds up for each site, and one worker's way into the shared sums. */
#pragma once

#include "mark/worker.h"
#include "waste/distinct.h"
#include "waste/sites.h"

typedef enum rs_measure {
    RS_STRING_OBJECTS,
    RS_STRING_ARRAYS, /* each for the first string that leads to it */
    RS_EMPTY,
    RS_SPARE_IN_LISTS,
    RS_SPARE_IN_MAPS,
    RS_SPARE_IN_DEQUES,
    RS_SPARE_IN_BUILDERS,
    RS_MEASURES
} rs_measure;

typedef struct rs_waste_sums {
    rs_totals totals; /* by zone, and then by site * RS_MEASURES + measure */
    /* The contents of strings. A site's values have the size of a string with its array, and those of
     * RS_WHOLE_HEAP that of the array. Adding again does no harm, so moved zones are not taken out. */
    rs_distinct contents;
} rs_waste_sums;

enum { RS_RECENT_SUMS = 256, RS_RECENT_VALUES = 128 };

typedef struct rs_recent_sum {
    uint32_t zone, key;
    uint64_t bytes, objects;
} rs_recent_sum;

/* What a worker has not handed on yet. */
typedef struct rs_adder {
    rs_waste_sums *shared;
    rs_worker *worker;
    rs_recent_sum sums[RS_RECENT_SUMS];
    size_t value_count;
    rs_value values[RS_RECENT_VALUES];
} rs_adder;

static inline void rs_adder_hand_on(rs_adder *adder, rs_recent_sum *sum) {
    if (sum->bytes)
        rs_mark_need(adder->worker->mark,
                     rs_totals_adjust(&adder->shared->totals, sum->zone, sum->key, (int64_t)sum->bytes,
                                      (int64_t)sum->objects, adder->worker->stats));
    sum->bytes = sum->objects = 0;
}

static inline void rs_add_sum(rs_adder *adder, uint32_t zone, uint32_t site, rs_measure measure,
                              uint64_t bytes, uint64_t objects) {
    uint32_t key = site * RS_MEASURES + measure;
    rs_recent_sum *sum = &adder->sums[(key + zone) % RS_RECENT_SUMS];
    if (sum->key != key || sum->zone != zone) {
        rs_adder_hand_on(adder, sum);
        sum->key = key;
        sum->zone = zone;
    }
    sum->bytes += bytes;
    sum->objects += objects;
}

static inline void rs_adder_hand_on_values(rs_adder *adder) {
    rs_distinct_add(&adder->shared->contents, adder->values, adder->value_count);
    adder->value_count = 0;
}

static inline void rs_add_value(rs_adder *adder, uint64_t hash, uint32_t group, uint64_t bytes) {
    rs_value value = {hash, group, bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX};
    adder->values[adder->value_count] = value;
    adder->value_count += rs_distinct_keeps(&adder->shared->contents, value);
    if (adder->value_count == RS_RECENT_VALUES)
        rs_adder_hand_on_values(adder);
}

static inline void rs_adder_flush(rs_adder *adder) {
    for (size_t i = 0; i < RS_RECENT_SUMS; i++)
        rs_adder_hand_on(adder, &adder->sums[i]);
    rs_adder_hand_on_values(adder);
}
