/* The counters behind the epochs of heap.h. Private to hotspot/. Pause hooks, the agent's thread and a survey
 * all renew them, so every call is safe on any thread, and reading is safe in a signal handler. */
#pragma once

#include <stdint.h>

/* The counter of one of the collector's own units. It starts at zero. */
typedef _Atomic uint32_t rs_unit_epoch;

/* Renews a unit, and the displayed region that it is part of; -1 for none. */
void rs_epochs_renew(rs_unit_epoch *unit, int region);
void rs_epochs_renew_all(void);

/* Each rises by one at every renewal that concerns it. */
uint32_t rs_epochs_of_unit(const rs_unit_epoch *unit);
uint32_t rs_epochs_of_region(int region);
