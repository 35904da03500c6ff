/* Runs a marking's workers, inside a safepoint or beside the application. Worker 0 is the thread that makes
 * these calls, and leads from one rank and pass to the next; the others are threads of their own. */
#pragma once

#include "mark/candidates.h"

typedef enum rs_task_state { RS_TASK_HELD, RS_TASK_OPEN, RS_TASK_OVER } rs_task_state;

typedef struct rs_task {
    rs_mark *mark;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic rs_task_state state;
    uint32_t inside; /* other workers that may be reading the heap */
    uint64_t opened_ns;
    pthread_t threads[RS_MAX_WORKERS];
    uint32_t started; /* worker 0 included */
} rs_task;

/* Starts as many of the mark's workers as it can, and holds them. */
void rs_task_start(rs_task *task, rs_mark *mark);

/* Lets all workers take packets. Returns when the queues are idle, the marking has ended, or a survey has to
 * catch up with the collector. The others go on taking what is pushed afterwards. */
void rs_task_drain(rs_task *task);

/* When it returns, no other worker reads the heap or the mark until the next drain. */
void rs_task_hold(rs_task *task);

/* Waits for the workers to end. */
void rs_task_finish(rs_task *task);

/* Begins a scan's first pass, and starts its workers. Until the scan runs, the calling thread, or one that it
 * waits for, may give roots to worker 0. */
void rs_task_prepare_scan(rs_task *task, rs_mark *mark);

/* Inside the safepoint: runs all the passes of a scan, and holds the workers again. */
void rs_task_scan(rs_task *task, rs_candidates *candidates);
