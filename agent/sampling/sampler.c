#include "sampling/sampler.h"

#include "hotspot/code.h"
#include "hotspot/heap.h"
#include "hotspot/objects.h"
#include "os/clock.h"
#include "os/memory.h"
#include "threads/selection.h"

#define FEWEST_SLOTS 1024
#define MOST_SLOTS 4096
#define SLOTS_PER_CPU 256

typedef struct slot {
    _Atomic uint64_t filled; /* its number plus one; record's release pairs with the drain's acquire */
    rs_capture capture;
} slot;

/* These two are sequentially consistent: either a handler sees that slots is gone, or rs_sampler_close sees
 * the handler. The store of slots also publishes slot_count. */
static slot *_Atomic slots;
static _Atomic unsigned handlers_running;
static size_t slot_count;
static _Atomic uint64_t claimed, dropped; /* counts that publish nothing */
/* The drain's release pairs with the load in record, and gives the slots before it back to the handlers. */
static _Atomic uint64_t drained;

bool rs_sampler_open(void) {
    size_t wanted = (size_t)rs_online_cpus() * SLOTS_PER_CPU;
    slot_count = wanted < FEWEST_SLOTS ? FEWEST_SLOTS : wanted > MOST_SLOTS ? MOST_SLOTS : wanted;
    claimed = drained = dropped = 0;
    slots = rs_reserve(slot_count * sizeof(slot));
    return slots != NULL;
}

void rs_sampler_close(void) {
    slot *closed = atomic_exchange(&slots, NULL);
    while (handlers_running)
        rs_sleep(RS_MS / 10);
    rs_release(closed, slot_count * sizeof(slot));
}

static void note_object(rs_capture *capture, uintptr_t start) {
    if (start % RS_OBJECT_ALIGNMENT || capture->object_count == RS_CAPTURED_OBJECTS ||
        !rs_heap_contains(start))
        return;
    for (uint32_t i = 0; i < capture->object_count; i++) {
        if (capture->objects[i].start == start)
            return;
    }
    capture->objects[capture->object_count++].start = start;
}

static void note_objects(rs_capture *capture) {
    const uint64_t *registers = capture->state.registers;
    for (int i = 0; i < RS_REGISTERS; i++)
        note_object(capture, registers[i]);
    for (int i = 0; i < RS_REGISTERS; i++) {
        if (registers[i] && registers[i] <= UINT32_MAX)
            note_object(capture, rs_narrow_address((uint32_t)registers[i]));
    }
}

static void read_memory(rs_capture *capture) {
    uintptr_t pc = capture->state.pc;
    bool java = rs_code_contains(pc);
    /* The JVM's code can be read wherever it can be run. */
    bool careful = !java || pc % RS_PAGE + sizeof capture->code > RS_PAGE;
    capture->has_code = rs_copy_from(capture->code, pc, sizeof capture->code, careful);
    capture->object_count = 0;
    if (java)
        note_objects(capture);

    rs_read reads[RS_CAPTURED_OBJECTS];
    for (uint32_t i = 0; i < capture->object_count; i++) {
        rs_captured_object *object = &capture->objects[i];
        reads[i] = (rs_read){object->header, object->start, sizeof object->header, false};
    }
    rs_read_batch(reads, capture->object_count);
    for (uint32_t i = 0; i < capture->object_count; i++) {
        if (!reads[i].done)
            capture->objects[i].start = 0;
    }
}

static void record(slot *ring, const rs_tick *tick, const rs_cpu_state *state) {
    uint64_t number = claimed;
    do {
        if (number >= drained + slot_count) {
            dropped++;
            return;
        }
    } while (!atomic_compare_exchange_weak(&claimed, &number, number + 1));

    slot *place = &ring[number % slot_count];
    rs_capture *capture = &place->capture;
    capture->tick = *tick;
    capture->state = *state;
    capture->time_ns = rs_now_ns();
    capture->pause_count = rs_heap_pause_count();
    capture->chosen = rs_filter_get(&rs_chosen_threads, tick->tid) == RS_CHOICE_SELECTED;
    read_memory(capture);
    atomic_store_explicit(&place->filled, number + 1, memory_order_release);
}

void rs_sampler_tick(const rs_tick *tick, const rs_cpu_state *state) {
    if (!rs_thread_selected(tick->tid))
        return;
    handlers_running++;
    slot *ring = slots;
    if (ring)
        record(ring, tick, state);
    handlers_running--;
}

uint64_t rs_sampler_count(void) {
    return claimed;
}

uint64_t rs_sampler_drain(void (*take)(const rs_capture *capture, void *argument), void *argument) {
    slot *ring = slots;
    for (uint64_t number = drained, end = claimed; number < end; number++) {
        slot *place = &ring[number % slot_count];
        if (atomic_load_explicit(&place->filled, memory_order_acquire) != number + 1)
            break;
        take(&place->capture, argument);
        atomic_store_explicit(&drained, number + 1, memory_order_release);
    }
    return atomic_exchange(&dropped, 0);
}
