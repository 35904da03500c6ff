#include "pins/rows.h"

#include <stdlib.h>
#include <string.h>

void rs_pin_add(rs_pin *sum, const rs_pin *more) {
    sum->count += more->count;
    sum->held_ns += more->held_ns;
    if (more->longest_ns > sum->longest_ns)
        sum->longest_ns = more->longest_ns;
    rs_pin_impact_add(&sum->impact, &more->impact);
    if (more->holding) {
        sum->holding = true;
        sum->holding_ns = more->holding_ns;
        sum->holding_collections = more->holding_collections;
    }
    if (more->holding || (!sum->holding && more->region_count)) {
        memcpy(sum->regions, more->regions, sizeof sum->regions);
        sum->region_count = more->region_count;
    }
}

void rs_pin_add_region(rs_pin *pin, int region) {
    for (uint32_t index = 0; index < pin->region_count; index++)
        if (pin->regions[index] == region)
            return;
    if (region >= 0 && pin->region_count < RS_PIN_REGIONS)
        pin->regions[pin->region_count++] = (uint16_t)region;
}

static int by_weight(const void *first, const void *second) {
    const rs_pin *one = first;
    const rs_pin *other = second;
    if (one->holding != other->holding)
        return one->holding ? -1 : 1;
    if (!one->impact.collections != !other->impact.collections)
        return one->impact.collections ? -1 : 1;
    return (one->held_ns < other->held_ns) - (one->held_ns > other->held_ns);
}

bool rs_pin_ranks(const rs_pin_ranking *ranking, const rs_pin *pin) {
    return ranking->count < ranking->capacity || by_weight(pin, &ranking->list[ranking->weakest]) < 0;
}

void rs_pin_enter(rs_pin_ranking *ranking, const rs_pin *pin) {
    ranking->list[ranking->count < ranking->capacity ? ranking->count++ : ranking->weakest] = *pin;
    if (ranking->count < ranking->capacity)
        return;
    for (uint32_t index = 0; index < ranking->count; index++)
        if (by_weight(&ranking->list[index], &ranking->list[ranking->weakest]) > 0)
            ranking->weakest = index;
}

void rs_pin_sort(rs_pin_ranking *ranking) {
    qsort(ranking->list, ranking->count, sizeof *ranking->list, by_weight);
    ranking->weakest = ranking->count ? ranking->count - 1 : 0;
}
