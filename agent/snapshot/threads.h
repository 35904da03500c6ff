/* The JVM's Java threads, and which of them are selected. */
#pragma once

#include "snapshot/common.h"

#define RS_NEAR_NAMES 5

typedef struct rs_thread {
    int32_t tid;
    uint32_t serial; /* tells it from an earlier thread of the same tid */
    char name[RS_NAME_SIZE];
    bool selected;
} rs_thread;

typedef struct rs_threads {
    rs_thread *list; /* those that are running, by rising tid */
    uint32_t count;
    uint64_t revision;            /* changes with anything here */
    const char *pattern;          /* threads=; empty for none */
    uint32_t matched;             /* threads that the pattern selects */
    uint32_t near[RS_NEAR_NAMES]; /* if it selects none: the places in list of the nearest names */
    uint32_t near_count;
} rs_threads;

/* The running thread with this tid, or NULL. */
static inline rs_thread *rs_threads_find(const rs_threads *threads, int32_t tid) {
    uint32_t low = 0;
    for (uint32_t high = threads->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (threads->list[middle].tid < tid)
            low = middle + 1;
        else
            high = middle;
    }
    return low < threads->count && threads->list[low].tid == tid ? &threads->list[low] : NULL;
}
