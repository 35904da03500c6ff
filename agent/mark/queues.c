#include "mark/queues.h"

#include "os/memory.h"

static bool add_shared(rs_stack *stack, uint64_t packet) {
    pthread_mutex_lock(&stack->lock);
    size_t count = atomic_load_explicit(&stack->count, memory_order_relaxed);
    if (count == stack->capacity) {
        size_t capacity = count ? 2 * count : RS_QUEUE_PACKETS;
        uint64_t *larger = rs_enlarge(stack->packets, count * sizeof packet, capacity * sizeof packet);
        stack->packets = larger ? larger : stack->packets;
        stack->capacity = larger ? capacity : count;
    }
    bool room = count < stack->capacity;
    if (room) {
        stack->packets[count] = packet;
        atomic_store_explicit(&stack->count, count + 1, memory_order_relaxed);
    }
    pthread_mutex_unlock(&stack->lock);
    return room;
}

bool rs_queues_open(rs_queues *queues, uint32_t workers) {
    *queues = (rs_queues){.own = rs_reserve(workers * sizeof(rs_queue)),
                          .count = workers,
                          .shared.lock = PTHREAD_MUTEX_INITIALIZER};
    for (uint32_t i = 0; queues->own && i < workers; i++)
        queues->own[i].victim = (i + 1) % workers;
    return queues->own != NULL;
}

void rs_queues_close(rs_queues *queues) {
    rs_release(queues->own, queues->count * sizeof(rs_queue));
    rs_release(queues->shared.packets, queues->shared.capacity * sizeof(uint64_t));
    *queues = (rs_queues){0};
}

static bool count_push(rs_queue *queue, rs_push kind, bool done) {
    queue->stats.pushes[kind].attempts++;
    queue->stats.pushes[kind].successes += done;
    return done;
}

static bool push_own(rs_queue *queue, uint64_t packet) {
    uint64_t tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
    /* Pairs with the taker's exchange: its read of the place is over before we fill it again. */
    if (tail - atomic_load_explicit(&queue->head, memory_order_acquire) == RS_QUEUE_PACKETS)
        return false;
    atomic_store_explicit(&queue->packets[tail % RS_QUEUE_PACKETS], packet, memory_order_relaxed);
    atomic_store_explicit(&queue->tail, tail + 1, memory_order_release); /* publishes the packet */
    return true;
}

static bool push(rs_queues *queues, rs_queue *queue, uint64_t packet, bool outside) {
    atomic_fetch_add_explicit(&queues->unfinished, 1, memory_order_relaxed);
    if ((!outside && count_push(queue, RS_PUSH_LOCAL, push_own(queue, packet))) ||
        count_push(queue, outside ? RS_PUSH_OUTSIDE : RS_PUSH_SHARED, add_shared(&queues->shared, packet)))
        return true;
    atomic_fetch_sub_explicit(&queues->unfinished, 1, memory_order_relaxed);
    return false;
}

bool rs_queues_push(rs_queues *queues, uint32_t worker, uint64_t packet) {
    return push(queues, &queues->own[worker], packet, false);
}

bool rs_queues_push_outside(rs_queues *queues, uint32_t worker, uint64_t packet) {
    return push(queues, &queues->own[worker], packet, true);
}

static uint64_t take(rs_queue *queue, bool own, rs_pop_counts *counts) {
    counts->attempts++;
    uint64_t head = atomic_load_explicit(&queue->head, memory_order_acquire);
    if (head == atomic_load_explicit(&queue->tail, memory_order_acquire)) {
        ++*(own ? &counts->empty : &counts->looked_empty);
        return 0;
    }
    uint64_t packet = atomic_load_explicit(&queue->packets[head % RS_QUEUE_PACKETS], memory_order_relaxed);
    bool won = atomic_compare_exchange_strong_explicit(&queue->head, &head, head + 1, memory_order_acq_rel,
                                                       memory_order_relaxed);
    ++*(won ? &counts->successes : &counts->lost);
    return won ? packet : 0;
}

static uint64_t take_shared(rs_stack *stack, rs_pop_counts *counts) {
    counts->attempts++;
    if (!atomic_load_explicit(&stack->count, memory_order_relaxed)) {
        counts->looked_empty++;
        return 0;
    }
    if (pthread_mutex_trylock(&stack->lock) != 0) {
        counts->lost++;
        return 0;
    }
    size_t count = atomic_load_explicit(&stack->count, memory_order_relaxed);
    uint64_t packet = count ? stack->packets[count - 1] : 0;
    atomic_store_explicit(&stack->count, count - (count != 0), memory_order_relaxed);
    pthread_mutex_unlock(&stack->lock);
    ++*(packet ? &counts->successes : &counts->empty);
    return packet;
}

static uint64_t take_from_others(rs_queues *queues, uint32_t worker) {
    rs_queue *own = &queues->own[worker];
    for (uint32_t i = 0; i < queues->count; i++) {
        uint32_t other = (own->victim + i) % queues->count;
        uint64_t packet = other == worker ? 0
                                          : take(&queues->own[other], false,
                                                 &own->stats.pops[i ? RS_POP_SEARCH : RS_POP_STEAL]);
        if (packet) {
            own->victim = other;
            own->stats.exchanged++;
            return packet;
        }
    }
    return 0;
}

uint64_t rs_queues_acquire(rs_queues *queues, uint32_t worker) {
    rs_queue *own = &queues->own[worker];
    uint64_t packet = take(own, true, &own->stats.pops[RS_POP_LOCAL]);
    if (!packet)
        packet = take_shared(&queues->shared, &own->stats.pops[RS_POP_HELP]);
    if (!packet)
        packet = take_from_others(queues, worker);
    own->stats.acquired += packet != 0;
    return packet;
}

void rs_queues_release(rs_queues *queues, uint32_t worker) {
    queues->own[worker].stats.released++;
    /* Publishes the packet's work to whoever sees the queues idle. */
    atomic_fetch_sub_explicit(&queues->unfinished, 1, memory_order_release);
}
