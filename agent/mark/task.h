/* The parallel mark task. Each worker sets up, runs four phases (init, roots, scan, complete) and cleans up.
 * Worker 0 is the thread that calls run; the others are started beforehand, and wait for it. */
#pragma once

#include "mark/mark.h"

typedef struct rs_task {
    rs_mark *mark;
    bool reads_threads;   /* the JVM reports no roots, so stacks and JNI's globals are read here */
    uintptr_t own_thread; /* the agent's JavaThread, which holds every class and is no root */
    uint64_t *objects;    /* by class id: the workers' counts, merged as they clean up */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    enum { RS_TASK_WAITING, RS_TASK_RUNNING, RS_TASK_OVER, RS_TASK_MERGING } state;
    uint32_t inside; /* workers that may be reading the heap */
    uint64_t released_ns;
    pthread_t threads[RS_MAX_WORKERS];
    uint32_t started; /* worker 0 included */

    _Atomic size_t next_class;
    _Atomic uint32_t in_roots;
    _Atomic bool finished;
} rs_task;

/* Starts as many of the mark's workers as it can. */
void rs_task_start(rs_task *task, rs_mark *mark, bool reads_threads, uintptr_t own_thread);

/* Inside the safepoint. When it returns, no worker reads the heap any more. */
void rs_task_run(rs_task *task);

/* Whether or not it ran: waits for the workers to clean up and end. */
void rs_task_finish(rs_task *task);
