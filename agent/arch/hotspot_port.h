/* What HotSpot does differently on each processor, and does not describe in its tables:
 *
 * RS_FRAME_METHOD_WORD   where an interpreter frame has its Method, in words from the frame pointer
 * RS_ZGC_FIXED_SHIFT     how far generational ZGC shifts an address to make room for its colour; 0 where that
 *                        depends on the colour
 * RS_ZGC_INVERTED_REMAP  whether that colour's four "remapped" bits are stored inverted */
#pragma once

#include "hotspot_facts.h"
