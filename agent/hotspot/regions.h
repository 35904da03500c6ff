/* Turns the collector's spaces into the snapshot's region table. Private to hotspot/. */
#pragma once

#include "snapshot/snapshot.h"

/* Lays out an empty table for the open heap. */
void rs_regions_reset(rs_heap *heap);

void rs_regions_refresh(rs_heap *heap, uint64_t now_ns);
