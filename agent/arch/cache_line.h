/* The unit in which processors pass memory to each other. */
#pragma once

#include "processor.h" /* RS_LINE_ALIGNMENT, for _Alignas */

#define RS_LONGEST_LINE 256

/* This machine's: a power of two, at most RS_LONGEST_LINE. Only the first call is slow. */
unsigned rs_cache_line_bytes(void);
