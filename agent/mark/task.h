/* The parallel mark task: all the passes of a scan, on several threads. Worker 0 is the thread that calls
 * run, and leads from one rank and pass to the next; the others are started beforehand, and wait for it. */
#pragma once

#include "mark/candidates.h"

typedef struct rs_task {
    rs_mark *mark;
    rs_candidates candidates; /* of the second pass, if there is one */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    enum { RS_TASK_WAITING, RS_TASK_RUNNING, RS_TASK_OVER } state;
    uint32_t inside; /* workers that may be reading the heap */
    uint64_t released_ns;
    pthread_t threads[RS_MAX_WORKERS];
    uint32_t started; /* worker 0 included */
    _Atomic bool finished;
} rs_task;

/* Begins the mark's first pass, and starts as many of its workers as it can. Until the task runs, the calling
 * thread, or one that it waits for, may give roots to worker 0. */
void rs_task_start(rs_task *task, rs_mark *mark);

/* Inside the safepoint. When it returns, no worker reads the heap any more. */
void rs_task_run(rs_task *task);

/* Whether or not it ran: waits for the workers to end. */
void rs_task_finish(rs_task *task);
