/* The JVM's Java threads, and which of them are selected. */
#pragma once

#include "snapshot/common.h"

typedef struct rs_thread {
    int32_t tid;
    char name[RS_NAME_SIZE];
    bool selected;
    uint64_t samples; /* in the window */
} rs_thread;

typedef struct rs_threads {
    rs_thread *list; /* by rising tid */
    uint32_t count;
} rs_threads;
