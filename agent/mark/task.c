#include "mark/task.h"

#include "mark/marker.h"
#include "mark/roots.h"
#include "mark/worker.h"
#include "os/clock.h"

#include <stdio.h>

enum { SPINS_BEFORE_YIELD = 16, PAUSES_A_SPIN = 8 };

static void count_stall(rs_worker *worker, rs_stall kind, uint64_t began_ns) {
    worker->stats->stalls[kind].count++;
    worker->stats->stalls[kind].ns += rs_now_ns() - began_ns;
}

/* Takes the page faults of the worker's own memory before the pause. */
static void touch_memory(rs_worker *worker) {
    memset(worker->ready, 0, sizeof worker->ready);
    memset(worker->found, 0, sizeof worker->found);
    memset(worker->known, 0, sizeof worker->known);
    memset(&worker->own, 0, sizeof worker->own);
    memset(worker->references.sums, 0, worker->mark->by_class.references.keys * sizeof(uint64_t));
}

/* For worker 0, with the queues idle. Returns whether there may be more work. */
static bool lead(rs_task *task, rs_worker *worker) {
    rs_mark *mark = task->mark;
    if (rs_mark_advance(worker, RS_RANK_END))
        return true;
    if (mark->pass != RS_PASS_PATHS || !rs_mark_running(mark))
        return false;
    if (!rs_choose_candidates(mark, &task->candidates))
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
    rs_mark_begin(mark, RS_PASS_SETS);
    return true;
}

static bool is_finished(rs_task *task, rs_worker *worker) {
    if (!worker->index && rs_queues_idle(&task->mark->queues) && !lead(task, worker))
        atomic_store_explicit(&task->finished, true, memory_order_relaxed);
    return atomic_load_explicit(&task->finished, memory_order_relaxed) || !rs_worker_step(worker, 64);
}

static uint64_t wait_for_packet(rs_task *task, rs_worker *worker) {
    uint64_t began = rs_now_ns();
    uint64_t packet = 0;
    for (unsigned spins = 1; !packet && !is_finished(task, worker); spins++) {
        if (spins > SPINS_BEFORE_YIELD)
            rs_yield();
        for (int i = 0; i < PAUSES_A_SPIN; i++)
            rs_spin_pause();
        packet = rs_queues_acquire(&task->mark->queues, worker->index);
    }
    count_stall(worker, packet ? RS_STALL_WORK : RS_STALL_COMPLETION, began);
    return packet;
}

static void work(rs_task *task, rs_worker *worker) {
    rs_queues *queues = &task->mark->queues;
    int cpu = rs_current_cpu();
    while (rs_mark_running(task->mark)) {
        uint64_t packet = rs_queues_acquire(queues, worker->index);
        if (!packet && !(packet = wait_for_packet(task, worker)))
            return;
        rs_mark_packet(worker, packet);
        rs_queues_release(queues, worker->index);
        int now = rs_current_cpu();
        worker->stats->migrations += now != cpu;
        cpu = now;
    }
}

static void *run_worker(void *argument) {
    rs_worker *worker = argument;
    rs_task *task = worker->task;
    pthread_mutex_lock(&task->lock);
    while (task->state == RS_TASK_WAITING)
        pthread_cond_wait(&task->changed, &task->lock);
    /* One that wakes late stays out, and the pause does not wait for it. */
    if (task->state == RS_TASK_RUNNING) {
        task->inside++;
        pthread_mutex_unlock(&task->lock);
        count_stall(worker, RS_STALL_SYNCHRONISATION, task->released_ns);
        work(task, worker);
        pthread_mutex_lock(&task->lock);
        task->inside--;
        pthread_cond_broadcast(&task->changed);
    }
    pthread_mutex_unlock(&task->lock);
    rs_workers_add_cpu(rs_thread_cpu_ns());
    return NULL;
}

void rs_task_start(rs_task *task, rs_mark *mark) {
    *task = (rs_task){.mark = mark, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    rs_mark_begin(mark, mark->plan.label_bytes ? RS_PASS_PATHS : RS_PASS_PLAIN);
    touch_memory(&mark->workers[0]);
    mark->workers[0].outside = true;
    for (task->started = 1; task->started < mark->plan.workers; task->started++) {
        rs_worker *worker = &mark->workers[task->started];
        char name[24];
        (void)snprintf(name, sizeof name, "regionscope-%u", task->started);
        worker->task = task;
        touch_memory(worker);
        if (!rs_worker_start(&task->threads[task->started], name, run_worker, worker))
            break;
    }
}

void rs_task_run(rs_task *task) {
    rs_worker *leader = &task->mark->workers[0];
    uint64_t cpu_before = rs_thread_cpu_ns();
    /* Before any other worker begins, since it flushes their sums. */
    rs_mark_advance(leader, RS_RANK_END);
    leader->outside = false;
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_RUNNING;
    task->released_ns = rs_now_ns();
    pthread_mutex_unlock(&task->lock);
    pthread_cond_broadcast(&task->changed);

    work(task, leader);

    uint64_t began = rs_now_ns();
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_OVER;
    while (task->inside)
        pthread_cond_wait(&task->changed, &task->lock);
    pthread_mutex_unlock(&task->lock);
    count_stall(leader, RS_STALL_SYNCHRONISATION, began);
    rs_workers_add_cpu(rs_thread_cpu_ns() - cpu_before);
}

void rs_task_finish(rs_task *task) {
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_OVER;
    pthread_cond_broadcast(&task->changed);
    pthread_mutex_unlock(&task->lock);
    for (uint32_t i = 1; i < task->started; i++)
        pthread_join(task->threads[i], NULL);
    rs_mark_flush(task->mark);
}
