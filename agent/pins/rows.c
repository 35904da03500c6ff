#include "pins/rows.h"

#include "text/largest.h"

#include <string.h>

void rs_pin_add(rs_pin *sum, const rs_pin *more) {
    sum->count += more->count;
    sum->estimated |= more->estimated;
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

static bool matters_more(const void *item, const void *rival) {
    const rs_pin *one = item;
    const rs_pin *other = rival;
    if (one->holding != other->holding)
        return one->holding;
    if (!one->impact.collections != !other->impact.collections)
        return one->impact.collections;
    return one->held_ns > other->held_ns;
}

rs_pin *rs_pins_enter(rs_pins *pins, const rs_pin *pin) {
    return rs_keep_largest(pins->list, &pins->count, RS_MAX_PINS, pin, sizeof *pin, matters_more);
}
