/* The values for arch/hotspot_port.h. */
#pragma once

#define RS_FRAME_METHOD_WORD (-3)
#define RS_ZGC_FIXED_SHIFT 16
#define RS_ZGC_INVERTED_REMAP 1
