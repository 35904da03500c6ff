/* The heap OutOfMemoryError that the agent last saw. The loop fills it in. */
#pragma once

#include "snapshot/common.h"

#define RS_OUT_OF_MEMORY_DEPTH 64

typedef struct rs_out_of_memory {
    int64_t timestamp_ms;                             /* 0 if there has been none */
    char thread[RS_NAME_SIZE];                        /* empty if unknown */
    char stack[RS_OUT_OF_MEMORY_DEPTH][RS_NAME_SIZE]; /* the innermost frame first */
    uint32_t depth;
    uint32_t omitted_frames; /* the outermost ones */
} rs_out_of_memory;
