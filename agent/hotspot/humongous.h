/* The objects that have regions to themselves: how much of those they waste, and the sizes of new ones.
 * Private to hotspot/. */
#pragma once

#include "snapshot/heap.h"

/* Makes both unknown. */
void rs_humongous_reset(rs_heap *heap);

/* A new object's size costs system calls, so this is not for every refresh. In a pause the figures stand. */
void rs_humongous_measure(rs_heap *heap);
