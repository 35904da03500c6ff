/* What native code does with the heap: critical sections and wrapped calls. */
#pragma once

#include "snapshot/common.h"

typedef struct rs_pins {
    uint32_t count;
} rs_pins;

typedef struct rs_natives {
    uint32_t count;
} rs_natives;
