#include "mark/task.h"

#include "mark/marker.h"
#include "mark/roots.h"
#include "mark/worker.h"
#include "os/clock.h"

#include <stdio.h>

enum { SPINS_BEFORE_YIELD = 16, PAUSES_A_SPIN = 8, STEPS_A_SPIN = 64 };
/* In a survey a worker without work sleeps: the CPU is the application's. */
#define LEADERS_NAP_NS (RS_MS / 10)
#define HELPERS_NAP_NS RS_MS

static void count_stall(rs_worker *worker, rs_stall kind, uint64_t began_ns) {
    worker->stats->stalls[kind].count++;
    worker->stats->stalls[kind].ns += rs_now_ns() - began_ns;
}

static bool is_open(rs_task *task) {
    return atomic_load_explicit(&task->state, memory_order_relaxed) == RS_TASK_OPEN;
}

/* The leader stops waiting when all work is done, and a survey's other workers soon in any case. */
static uint64_t wait_for_packet(rs_task *task, rs_worker *worker) {
    rs_mark *mark = task->mark;
    uint64_t began = rs_now_ns();
    uint64_t packet = 0;
    for (unsigned spins = 1; !packet && is_open(task) && rs_worker_step(worker, STEPS_A_SPIN); spins++) {
        bool tired = spins > SPINS_BEFORE_YIELD;
        if (worker->index ? tired && mark->plan.concurrent : rs_queues_idle(&mark->queues))
            break;
        if (tired && mark->plan.concurrent)
            rs_sleep(LEADERS_NAP_NS);
        else if (tired)
            rs_yield();
        for (int i = 0; i < PAUSES_A_SPIN; i++)
            rs_spin_pause();
        packet = rs_queues_acquire(&mark->queues, worker->index);
    }
    count_stall(worker, packet ? RS_STALL_WORK : RS_STALL_COMPLETION, began);
    return packet;
}

static void work(rs_task *task, rs_worker *worker) {
    rs_mark *mark = task->mark;
    int cpu = rs_current_cpu();
    while (rs_mark_running(mark) && is_open(task)) {
        if (rs_mark_behind(mark)) {
            rs_task_state open = RS_TASK_OPEN;
            atomic_compare_exchange_strong(&task->state, &open, RS_TASK_HELD);
            return;
        }
        uint64_t packet = rs_queues_acquire(&mark->queues, worker->index);
        if (!packet && !(packet = wait_for_packet(task, worker)))
            return;
        rs_mark_packet(worker, packet);
        rs_queues_release(&mark->queues, worker->index);
        int now = rs_current_cpu();
        worker->stats->migrations += now != cpu;
        cpu = now;
    }
}

/* One that wakes late stays out, and nobody waits for it. False once the task is over. */
static bool enter(rs_task *task, rs_worker *worker) {
    pthread_mutex_lock(&task->lock);
    while (task->state == RS_TASK_HELD || (task->state == RS_TASK_OPEN && !rs_mark_running(task->mark)))
        pthread_cond_wait(&task->changed, &task->lock);
    bool open = task->state != RS_TASK_OVER;
    task->inside += open;
    uint64_t opened_ns = task->opened_ns;
    pthread_mutex_unlock(&task->lock);
    if (open && !worker->cache)
        count_stall(worker, RS_STALL_SYNCHRONISATION, opened_ns);
    return open;
}

static void leave(rs_task *task) {
    pthread_mutex_lock(&task->lock);
    if (!--task->inside)
        pthread_cond_broadcast(&task->changed);
    pthread_mutex_unlock(&task->lock);
}

static void *help(void *argument) {
    rs_worker *worker = argument;
    rs_task *task = worker->task;
    while (enter(task, worker)) {
        work(task, worker);
        leave(task);
        if (worker->cache && is_open(task))
            rs_sleep(HELPERS_NAP_NS);
    }
    /* A survey's pacer has counted its time as it went. */
    rs_workers_add_cpu(worker->cache ? 0 : rs_thread_cpu_ns());
    return NULL;
}

void rs_task_start(rs_task *task, rs_mark *mark) {
    *task = (rs_task){.mark = mark, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    for (task->started = 1; task->started < mark->plan.workers; task->started++) {
        rs_worker *worker = &mark->workers[task->started];
        char name[24];
        (void)snprintf(name, sizeof name, "regionscope-%u", task->started);
        worker->task = task;
        if (!rs_worker_start(&task->threads[task->started], name, help, worker))
            break;
    }
}

static void announce(rs_task *task, rs_task_state state) {
    pthread_mutex_lock(&task->lock);
    task->state = state;
    task->opened_ns = rs_now_ns();
    pthread_mutex_unlock(&task->lock);
    pthread_cond_broadcast(&task->changed);
}

void rs_task_drain(rs_task *task) {
    if (rs_queues_idle(&task->mark->queues))
        return;
    if (!is_open(task))
        announce(task, RS_TASK_OPEN);
    work(task, task->mark->workers);
}

void rs_task_hold(rs_task *task) {
    uint64_t began = rs_now_ns();
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_HELD;
    while (task->inside)
        pthread_cond_wait(&task->changed, &task->lock);
    pthread_mutex_unlock(&task->lock);
    count_stall(task->mark->workers, RS_STALL_SYNCHRONISATION, began);
}

void rs_task_finish(rs_task *task) {
    announce(task, RS_TASK_OVER);
    for (uint32_t i = 1; i < task->started; i++)
        pthread_join(task->threads[i], NULL);
    rs_mark_flush(task->mark);
}

void rs_task_prepare_scan(rs_task *task, rs_mark *mark) {
    rs_mark_begin(mark, mark->plan.with_holders ? RS_PASS_PATHS : RS_PASS_PLAIN);
    /* The page faults of the workers' own memory are taken before the pause. */
    for (rs_worker *worker = mark->workers; worker < mark->workers + mark->plan.workers; worker++) {
        memset(worker->ready, 0, sizeof worker->ready);
        memset(worker->found, 0, sizeof worker->found);
        memset(worker->known, 0, sizeof worker->known);
        memset(&worker->own, 0, sizeof worker->own);
        memset(worker->references.sums, 0, mark->map.zone_count * sizeof(uint64_t));
    }
    mark->workers[0].outside = true;
    rs_task_start(task, mark);
}

static void finish_pass(rs_task *task) {
    do
        rs_task_drain(task);
    while (rs_mark_running(task->mark) && rs_mark_advance(task->mark->workers, RS_RANK_END));
}

void rs_task_scan(rs_task *task, rs_candidates *candidates) {
    rs_mark *mark = task->mark;
    uint64_t cpu_before = rs_thread_cpu_ns();
    /* Before any other worker begins, since it flushes their sums. */
    rs_mark_advance(mark->workers, RS_RANK_END);
    mark->workers[0].outside = false;
    finish_pass(task);
    if (mark->plan.with_holders && rs_mark_running(mark)) {
        rs_mark_need(mark, rs_choose_candidates(mark, candidates) && rs_install_candidates(mark, candidates));
        rs_mark_begin(mark, RS_PASS_SETS);
        finish_pass(task);
    }
    rs_task_hold(task);
    rs_workers_add_cpu(rs_thread_cpu_ns() - cpu_before);
}
