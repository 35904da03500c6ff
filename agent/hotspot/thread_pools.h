/* The pool of each thread, so that stacks can be counted by pool. */
#pragma once

#include "mark/index.h"
#include "snapshot/common.h"

#include <jvmti.h>

/* A zeroed one knows no thread. */
typedef struct rs_thread_pools {
    rs_index by_thread; /* from a JavaThread to its pool's number, which is the same in each marking */
    rs_index families;  /* likewise, to a pool of all those whose names differ only in numbers */
    rs_index sizes;     /* from the number of such a pool to that of its threads */
    rs_index places;    /* from that number to its name's place */
    char (*names)[RS_NAME_SIZE];
    size_t capacity;
} rs_thread_pools;

/* For the agent's thread. Threads that there is no memory for are left out. */
void rs_thread_pools_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_thread_pools *pools);
void rs_thread_pools_free(rs_thread_pools *pools);

/* 0 for a thread that is not known. */
uint32_t rs_pool_of_thread(const rs_thread_pools *pools, uintptr_t thread);
uint32_t rs_family_of_thread(const rs_thread_pools *pools, uintptr_t thread);
uint32_t rs_pool_size(const rs_thread_pools *pools, uint32_t family);
const char *rs_pool_text(const rs_thread_pools *pools, uint32_t pool);
