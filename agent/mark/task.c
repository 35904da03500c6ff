#include "mark/task.h"

#include "hotspot/roots.h"
#include "os/clock.h"
#include "os/workers.h"
#include "scan/loaded.h"

#include <sched.h>
#include <stdio.h>

enum { CLASSES_A_CLAIM = 128, SPINS_BEFORE_YIELD = 16, PAUSES_A_SPIN = 8 };

static void count_stall(rs_worker *worker, rs_stall kind, uint64_t began_ns) {
    worker->stats->stalls[kind].count++;
    worker->stats->stalls[kind].ns += rs_now_ns() - began_ns;
}

/* Takes the page faults of the worker's own memory before the pause. */
static void set_up(rs_worker *worker) {
    memset(worker->ready, 0, sizeof worker->ready);
    memset(worker->found, 0, sizeof worker->found);
    memset(worker->references.sums, 0, worker->mark->references.keys * sizeof(uint64_t));
}

static void init_phase(rs_task *task, rs_worker *worker) {
    worker->outside = false;
    if (worker->index)
        count_stall(worker, RS_STALL_SYNCHRONISATION, task->released_ns);
}

static void roots_phase(rs_task *task, rs_worker *worker) {
    rs_mark *mark = task->mark;
    if (!worker->index) {
        rs_roots_of_jvm(rs_mark_root, worker);
        if (task->reads_threads)
            rs_roots_of_jni(rs_mark_root, worker);
    }
    /* Counted before it claims, so worker 0, which claims until none are left, sees whoever still has some.
     */
    atomic_fetch_add(&task->in_roots, 1);
    size_t end = mark->permanent_count;
    for (size_t first = 0; (first = atomic_fetch_add(&task->next_class, CLASSES_A_CLAIM)) < end;)
        rs_mark_loaded(worker, first, first + CLASSES_A_CLAIM < end ? first + CLASSES_A_CLAIM : end);
    atomic_fetch_sub(&task->in_roots, 1);
}

/* What only looks like a reference comes last, when all that is surely live is marked and checked. */
static void begin_doubtful_pass(rs_task *task, rs_worker *worker) {
    rs_mark *mark = task->mark;
    atomic_store(&mark->doubtful, true);
    for (size_t i = 0; i < mark->frames.count && rs_worker_step(worker, 1); i++)
        rs_worker_push(worker, mark->frames.packets[i]);
    if (task->reads_threads)
        rs_roots_of_threads(task->own_thread, rs_mark_candidate, worker);
}

/* Worker 0 decides when a pass is over. */
static bool is_finished(rs_task *task, rs_worker *worker) {
    if (!worker->index && !atomic_load(&task->in_roots) && rs_queues_idle(&task->mark->queues) &&
        !rs_mark_reached_owners(worker)) {
        if (atomic_load(&task->mark->doubtful))
            atomic_store(&task->finished, true);
        else
            begin_doubtful_pass(task, worker);
    }
    return atomic_load_explicit(&task->finished, memory_order_relaxed) || !rs_worker_step(worker, 64);
}

static uint64_t wait_for_packet(rs_task *task, rs_worker *worker) {
    uint64_t began = rs_now_ns();
    uint64_t packet = 0;
    for (unsigned spins = 1; !packet && !is_finished(task, worker); spins++) {
        if (spins > SPINS_BEFORE_YIELD)
            sched_yield();
        for (int i = 0; i < PAUSES_A_SPIN; i++)
            __builtin_ia32_pause();
        packet = rs_queues_acquire(&task->mark->queues, worker->index);
    }
    count_stall(worker, packet ? RS_STALL_WORK : RS_STALL_COMPLETION, began);
    return packet;
}

static void scan_phase(rs_task *task, rs_worker *worker) {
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

static void complete_phase(rs_worker *worker) {
    rs_worker_flush(worker);
}

static void run_phases(rs_task *task, rs_worker *worker) {
    init_phase(task, worker);
    roots_phase(task, worker);
    scan_phase(task, worker);
    complete_phase(worker);
}

/* With the task's lock held. Worker 0's counts are the ones merged into. */
static void clean_up(rs_task *task, rs_worker *worker) {
    for (uint32_t id = 0; id < task->mark->classes.count; id++) {
        worker->stats->objects += worker->objects[id];
        if (worker->index)
            task->objects[id] += worker->objects[id];
    }
}

static void *run_worker(void *argument) {
    rs_worker *worker = argument;
    rs_task *task = worker->task;
    set_up(worker);
    pthread_mutex_lock(&task->lock);
    while (task->state == RS_TASK_WAITING)
        pthread_cond_wait(&task->changed, &task->lock);
    /* One that wakes late stays out, and the pause does not wait for it. */
    if (task->state == RS_TASK_RUNNING) {
        task->inside++;
        pthread_mutex_unlock(&task->lock);
        run_phases(task, worker);
        pthread_mutex_lock(&task->lock);
        task->inside--;
        pthread_cond_broadcast(&task->changed);
    }
    while (task->state != RS_TASK_MERGING)
        pthread_cond_wait(&task->changed, &task->lock);
    clean_up(task, worker);
    pthread_mutex_unlock(&task->lock);
    rs_workers_add_cpu(rs_thread_cpu_ns());
    return NULL;
}

void rs_task_start(rs_task *task, rs_mark *mark, bool reads_threads, uintptr_t own_thread) {
    *task = (rs_task){.mark = mark,
                      .reads_threads = reads_threads,
                      .own_thread = own_thread,
                      .objects = mark->workers[0].objects,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER};
    set_up(&mark->workers[0]);
    mark->workers[0].outside = true;
    for (task->started = 1; task->started < mark->worker_count; task->started++) {
        char name[24];
        (void)snprintf(name, sizeof name, "regionscope-%u", task->started);
        mark->workers[task->started].task = task;
        if (!rs_worker_start(&task->threads[task->started], name, run_worker, &mark->workers[task->started]))
            break;
    }
}

void rs_task_run(rs_task *task) {
    uint64_t cpu_before = rs_thread_cpu_ns();
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_RUNNING;
    task->released_ns = rs_now_ns();
    pthread_mutex_unlock(&task->lock);
    pthread_cond_broadcast(&task->changed);

    run_phases(task, &task->mark->workers[0]);

    uint64_t began = rs_now_ns();
    pthread_mutex_lock(&task->lock);
    task->state = RS_TASK_OVER;
    while (task->inside)
        pthread_cond_wait(&task->changed, &task->lock);
    pthread_mutex_unlock(&task->lock);
    count_stall(&task->mark->workers[0], RS_STALL_SYNCHRONISATION, began);
    rs_workers_add_cpu(rs_thread_cpu_ns() - cpu_before);
}

void rs_task_finish(rs_task *task) {
    pthread_mutex_lock(&task->lock);
    clean_up(task, &task->mark->workers[0]);
    task->state = RS_TASK_MERGING;
    pthread_cond_broadcast(&task->changed);
    pthread_mutex_unlock(&task->lock);
    for (uint32_t i = 1; i < task->started; i++)
        pthread_join(task->threads[i], NULL);
}
