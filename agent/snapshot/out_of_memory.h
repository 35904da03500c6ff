/* The OutOfMemoryError that the agent last saw. The loop fills it in. */
#pragma once

#include "snapshot/common.h"

#define RS_OUT_OF_MEMORY_DEPTH 64

typedef enum rs_out_of_memory_kind {
    RS_OUT_OF_HEAP,
    RS_OUT_OF_METASPACE,
    RS_OUT_OF_DIRECT,
    RS_OUT_OF_THREADS
} rs_out_of_memory_kind;

typedef struct rs_out_of_memory {
    int64_t timestamp_ms; /* 0 if there has been none */
    uint64_t time_ns;
    uint64_t count; /* of all kinds, since the agent started */
    rs_out_of_memory_kind kind;
    char message[128];         /* the JVM's: "Java heap space"; empty for direct memory */
    uint64_t heap_used_bytes;  /* at that moment; 0 if unknown */
    char thread[RS_NAME_SIZE]; /* empty if unknown */
    /* The innermost frame first. In a stack too deep for it, an entry such as "... 412 frames" stands for
     * frames of the JDK, or of methods that are already shown. */
    char stack[RS_OUT_OF_MEMORY_DEPTH][RS_NAME_SIZE];
    uint32_t depth;
    uint32_t omitted_frames; /* the outermost ones */
} rs_out_of_memory;
