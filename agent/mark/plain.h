/* The loop of a scan without labels, for the common objects of the worker's own bin. Where neighbours are
 * related it is bound by its instructions, so it keeps its state in registers, and what it needs of a class
 * in one step. */
#pragma once

#include "mark/slots.h"

/* No object adds more to the ready ones. */
enum { RS_PLAIN_SLOTS = 64 };

typedef struct rs_plain_state {
    uint64_t start, reach;
    uint64_t origin, scale; /* from a compressed reference to its offset in the bin */
    const char *bin;
    const uint64_t *marks;
    size_t tail;
    uint64_t references;
} rs_plain_state;

RS_HOT rs_known_class *rs_known_place(rs_worker *worker, uint64_t header) {
    return &worker->known[header * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RS_KNOWN_BITS)];
}

RS_HOT uint64_t rs_class_bits(const rs_layout *layout, const char *object) {
    uint64_t bits = 0;
    memcpy(&bits, object + layout->word_offset, sizeof bits);
    return bits & layout->word_mask << layout->word_shift;
}

/* Once an object of the class has been scanned the long way, and has reached the class's unit. */
static inline void rs_know_class(rs_worker *worker, const rs_layout *layout, const char *object) {
    const rs_class *class = rs_classes_find(&worker->mark->classes.table, rs_class_word(layout, object));
    bool elements = class && class->shape.form == RS_FORM_REFERENCE_ARRAY;
    if ((!elements && !(class && class->simple)) ||
        !atomic_load_explicit(&worker->mark->units[class->unit], memory_order_relaxed))
        return;
    uint64_t bits = rs_class_bits(layout, object);
    *rs_known_place(worker, bits) = (rs_known_class){
        .inverse = ~bits,
        .slots = class->slots,
        .id = class->id,
        .bytes = class->shape.bytes,
        .element_bytes = elements || class->length_mask ? 1U << class->shape.element_shift : 0,
        .elements = elements};
}

RS_HOT void rs_plain_slot(const rs_scanner *scanner, rs_variant variant, rs_plain_state *state,
                          const char *slot) {
    rs_worker *worker = scanner->worker;
    uint64_t position = 0;
    uint64_t offset = 0;
    if (variant.encoding == RS_NARROW) {
        if (!rs_u32_at(slot, 0))
            return;
        offset = state->origin + rs_u32_at(slot, 0) * state->scale;
    } else {
        if (!rs_decode(scanner, variant, slot, &position))
            return;
        offset = position - state->start;
    }
    if (offset >= state->reach || offset % sizeof(uint64_t)) {
        rs_follow_far(scanner, variant, RS_NO_SLOT, state->start + offset, 0);
        return;
    }
    state->references++;
    if (!rs_claim(worker, &scanner->map, variant.annexes, state->marks, offset))
        return;
    __builtin_prefetch(state->bin + offset);
    __builtin_prefetch(state->bin + offset + 24);
    worker->ready[state->tail++ % RS_READY_OBJECTS] = state->start + offset;
}

/* Scans so many ready objects at most, and stops before one that needs more care. Returns how many it did. */
RS_HOT size_t rs_scan_plainly(const rs_scanner *scanner, rs_variant variant, size_t most) {
    rs_worker *worker = scanner->worker;
    const rs_layout *layout = &scanner->layout;
    uint64_t start = worker->own.start;
    rs_plain_state state = {.start = start,
                            .reach = worker->own.reach,
                            .origin = scanner->narrow_origin - start,
                            .scale = UINT64_C(1) << layout->narrow_shift,
                            .bin = (const char *)(scanner->map.base + start),
                            .marks = rs_marks_at(&scanner->map, start),
                            .tail = worker->ready_tail};
    size_t first = worker->ready_head;
    size_t head = first;
    for (; head != first + most && state.tail - head - 1 < RS_READY_OBJECTS / 2; head++) {
        uint64_t offset = worker->ready[head % RS_READY_OBJECTS] - start;
        if (offset >= state.reach)
            break;
        const char *object = state.bin + offset;
        uint64_t bits = rs_class_bits(layout, object);
        const rs_known_class *class = rs_known_place(worker, bits);
        uint64_t length = rs_u32_at(object, layout->length_offset);
        uint64_t bytes = (class->bytes + length * class->element_bytes + layout->alignment - 1) &
                         -(uint64_t)layout->alignment;
        if (class->inverse != ~bits || bytes > RS_UNIT || offset + bytes > state.reach)
            break;
        if (variant.annexes && rs_may_share(worker->mark, layout, offset, object - offset % RS_PAIR_BYTES))
            break;
        if (class->elements) {
            if (length > RS_PLAIN_SLOTS)
                break;
            for (uint64_t i = 0; i < length; i++)
                rs_plain_slot(scanner, variant, &state, object + class->bytes + i * rs_slot_size(variant));
        }
        rs_sums_add(&worker->tallies, class->id, bytes + RS_ONE_OBJECT);
        for (uint64_t slots = class->slots; slots; slots &= slots - 1)
            rs_plain_slot(scanner, variant, &state,
                          object + (unsigned)__builtin_ctzl(slots) * rs_slot_size(variant));
    }
    worker->ready_head = head;
    worker->ready_tail = state.tail;
    worker->own.references += state.references;
    return head - first;
}
