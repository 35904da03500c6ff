/* Asks the kernel where the regions' pages are, a few pages of a few regions at a time. */
#pragma once

#include "snapshot/placement.h"

/* Starts zeroed. */
typedef struct rs_locator {
    uint32_t urgent_cursor; /* over the regions that are hot, or not yet known */
    uint32_t calm_cursor;   /* over all */
    bool answered;          /* on a machine with one node */
} rs_locator;

/* Renews part of pages, the table behind demand's. False, with errno set, if the kernel refuses. */
bool rs_locate_some(rs_locator *locator, const rs_demand *demand, uint8_t *pages);

bool rs_locate_region(const rs_demand *demand, uint8_t *pages, uint32_t region);
