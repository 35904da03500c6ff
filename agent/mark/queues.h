/* The packets of a mark task: one lock-free queue for each worker, from which the others steal, and a shared
 * one for what does not fit or comes from outside. A packet is any non-zero word.
 *
 * The queues are first in, first out: the longer a part of the heap waits, the more work gathers in it. */
#pragma once

#include "arch/cache_line.h"
#include "snapshot/workers.h"

#include <pthread.h>
#include <stdatomic.h>

#define RS_QUEUE_PACKETS 8192

typedef struct rs_queue {
    _Alignas(RS_LINE_ALIGNMENT) _Atomic uint64_t head; /* any worker takes here */
    _Alignas(RS_LINE_ALIGNMENT) _Atomic uint64_t tail; /* only the owner adds here */
    _Alignas(RS_LINE_ALIGNMENT) rs_worker_stats stats; /* only the owner counts here */
    uint32_t victim;
    _Alignas(RS_LINE_ALIGNMENT) _Atomic uint64_t packets[RS_QUEUE_PACKETS];
} rs_queue;

/* Packets under a lock. It grows as needed. */
typedef struct rs_stack {
    pthread_mutex_t lock;
    uint64_t *packets;
    size_t capacity;
    _Atomic size_t count;
} rs_stack;

typedef struct rs_queues {
    rs_queue *own;
    uint32_t count;
    rs_stack shared;
    _Alignas(RS_LINE_ALIGNMENT) _Atomic uint64_t unfinished; /* pushed and not yet released */
} rs_queues;

/* Either may be given a zeroed or a half-opened one. */
bool rs_queues_open(rs_queues *queues, uint32_t workers);
void rs_queues_close(rs_queues *queues);

/* Each call is made by the worker that it names. A push fails only if memory runs out. */
bool rs_queues_push(rs_queues *queues, uint32_t worker, uint64_t packet);
bool rs_queues_push_outside(rs_queues *queues, uint32_t worker, uint64_t packet);
/* Tries each source once; 0 if none gave a packet. */
uint64_t rs_queues_acquire(rs_queues *queues, uint32_t worker);
/* After all that the packet led to has been pushed. */
void rs_queues_release(rs_queues *queues, uint32_t worker);

static inline uint64_t rs_queue_length(rs_queue *queue) {
    return atomic_load_explicit(&queue->tail, memory_order_relaxed) -
           atomic_load_explicit(&queue->head, memory_order_relaxed);
}

static inline bool rs_queues_idle(rs_queues *queues) {
    return atomic_load_explicit(&queues->unfinished, memory_order_acquire) == 0;
}
