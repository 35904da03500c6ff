/* The JVM's Java threads, and which of them are selected. */
#pragma once

#include "snapshot/common.h"
#include "text/by_tid.h"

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
    uint32_t place = RS_PLACE_BY_TID(threads->list, threads->count, tid);
    return place < threads->count && threads->list[place].tid == tid ? &threads->list[place] : NULL;
}
