#include "hotspot/epochs.h"

#include "snapshot/heap.h"

static _Atomic uint32_t regions[RS_MAX_REGIONS];
static _Atomic uint32_t common;

void rs_epochs_renew(rs_unit_epoch *unit, int region) {
    (*unit)++;
    if (region >= 0)
        regions[region]++;
}

void rs_epochs_renew_all(void) {
    common++;
}

uint32_t rs_epochs_of_unit(const rs_unit_epoch *unit) {
    return *unit + common;
}

uint32_t rs_epochs_of_region(int region) {
    return regions[region] + common;
}
