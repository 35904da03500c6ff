/* The heap, whichever collector runs it. rs_heap_stage opens it, and fills the snapshot's jvm and heap. */
#pragma once

#include "snapshot.h"

/* Whether an address lies in the heap's reserved range, in any of ZGC's views.
 * Safe in a signal handler; false until the heap is open, and for an unknown collector. */
bool rs_heap_contains(uintptr_t address);

/* The region that holds an address, or -1. Safe in a signal handler. */
int rs_heap_region_at(uintptr_t address);

/* The region's epoch at this moment, which the next refresh copies into the snapshot. While it stays the
 * same, an address seen in the region still names the same object. Safe in a signal handler. */
uint32_t rs_heap_epoch(int region);

/* The number of collector pauses begun plus the number finished: odd during one. Safe in a signal handler. */
uint64_t rs_heap_pause_count(void);
