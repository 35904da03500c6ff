/* From a slot that holds a reference to its target's marks: decodes it, checks it, counts it for the matrix,
 * and puts it aside if its turn has not come. The marker's loop is compiled once for each variant. */
#pragma once

#include "mark/found.h"

typedef enum rs_encoding { RS_NARROW, RS_WIDE, RS_COLOURED } rs_encoding;

typedef struct rs_variant {
    rs_encoding encoding;
    bool copied; /* through a survey's cache, and not in place */
    rs_pass pass;
    bool inspected; /* see inspector.h; only the loop itself is told */
} rs_variant;

static inline rs_variant rs_variant_of(const rs_mark *mark) {
    rs_encoding plain = mark->heap->layout.reference_size == sizeof(uint32_t) ? RS_NARROW : RS_WIDE;
    return (rs_variant){mark->heap->uncolour ? RS_COLOURED : plain, mark->plan.concurrent, mark->pass, false};
}

/* The part of a worker's state that each reference needs, in a form that the compiler can keep in registers.
 * While one is open, the worker keeps its bin and its zone, and only the scanner adds ready objects. */
typedef struct rs_scanner {
    rs_worker *worker;
    const rs_heap_map *map;
    uint64_t start, reach;  /* of the worker's bin */
    const uint64_t *marks;  /* likewise */
    uint64_t origin, scale; /* from a compressed reference to its position */
    unsigned bit_shift;
    size_t ready_tail;
    uint64_t references; /* within the bin */
} rs_scanner;

RS_HOT rs_scanner rs_scanner_open(rs_worker *worker) {
    const rs_heap_map *map = &worker->mark->map;
    const rs_layout *layout = &map->heap->layout;
    return (rs_scanner){.worker = worker,
                        .map = map,
                        .start = worker->own.start,
                        .reach = worker->own.reach,
                        .marks = &map->marks[rs_bit_of(map, worker->own.start) / 64],
                        .origin = layout->narrow_base - map->base,
                        .scale = UINT64_C(1) << layout->narrow_shift,
                        .bit_shift = map->bit_shift,
                        .ready_tail = worker->ready_tail};
}

RS_HOT void rs_scanner_close(const rs_scanner *scanner) {
    rs_worker *worker = scanner->worker;
    worker->ready_tail = scanner->ready_tail;
    if (scanner->references)
        rs_sums_add(&worker->references, worker->zone, scanner->references);
}

RS_HOT uint64_t rs_slot_size(rs_variant variant) {
    return variant.encoding == RS_NARROW ? sizeof(uint32_t) : sizeof(uintptr_t);
}

/* False for null, and for what a scan sees at once to be no object. Another invalid reference gives a
 * position past the span. */
RS_HOT bool rs_decode(const rs_scanner *scanner, rs_variant variant, const char *slot, uint64_t *position) {
    if (variant.encoding == RS_NARROW) {
        uint64_t narrow = rs_u32_at(slot, 0);
        *position = scanner->origin + narrow * scanner->scale;
        return narrow != 0;
    }
    uintptr_t reference = 0;
    memcpy(&reference, slot, sizeof reference);
    if (variant.encoding == RS_COLOURED ? !(reference >> RS_COLOURED_NULL_BITS) : !reference)
        return false;
    /* A dead object may need a forwarding table that the collector is freeing. */
    if (variant.encoding == RS_COLOURED)
        reference = scanner->map->heap->uncolour(reference, scanner->worker->mark->tolerant);
    *position = reference - scanner->map->base;
    /* The colours in an old copy mislead. A position beside a real object would take its pair of marks, and
     * hide it for as long as that is grey. */
    return variant.encoding != RS_COLOURED || variant.copied || !scanner->worker->mark->tolerant ||
           rs_guess_holds(scanner->worker, *position);
}

/* The position of a slot that is not in the heap, or that cannot be read again by itself. */
#define RS_NO_SLOT UINT64_MAX

/* Follows a reference when its rank is due, which may be later than now. The slot is where it was read. */
void rs_follow_later(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label, uint16_t rank);

/* In a survey: puts a slot in the remembered set. */
void rs_remember_slot(rs_worker *worker, uint64_t slot, uint32_t label, uint16_t rank, uint32_t target);

/* Whether a survey has to, for a reference from the worker's zone. */
RS_HOT bool rs_needs_remembering(const rs_worker *worker, const rs_heap_map *map, uint32_t target) {
    return !target || (map->zones[target].young && !map->zones[worker->zone].young);
}

RS_HOT void rs_make_ready(rs_scanner *scanner, rs_variant variant, uint64_t position, uint32_t label) {
    rs_worker *worker = scanner->worker;
    const char *object = variant.copied ? worker->cache->bytes + position % RS_CACHE_WINDOW
                                        : (const char *)(scanner->map->base + position);
    __builtin_prefetch(object);
    __builtin_prefetch(object + RS_HEADER_BYTES);
    worker->ready[scanner->ready_tail++ % RS_READY_OBJECTS] = position | (uint64_t)label << RS_LABEL_SHIFT;
}

/* Makes an object of the worker's own bin black and ready, unless it is marked. */
RS_HOT void rs_reach_own(rs_scanner *scanner, rs_variant variant, uint64_t position, uint32_t label) {
    rs_worker *worker = scanner->worker;
    if (variant.pass == RS_PASS_PLAIN
            ? rs_claim(&worker->own, scanner->marks, (position - scanner->start) >> scanner->bit_shift)
            : rs_reach_labelled(worker, scanner->map, variant.pass == RS_PASS_SETS, position, label, true))
        rs_make_ready(scanner, variant, position, label);
}

/* A reference whose target is left to whoever takes its bin. */
RS_HOT void rs_follow_far(rs_worker *worker, const rs_heap_map *map, rs_variant variant, uint64_t slot,
                          uint64_t position, uint32_t label) {
    enum { KEPT = 64 }; /* whose marks are still on their way */
    uint32_t zone = position < map->span ? rs_zone_at(map, position) : 0;
    if (__builtin_expect(
            !zone || position % sizeof(uint64_t) ||
                (variant.copied && position % RS_BLOCK >= map->filled[position >> RS_BLOCK_SHIFT]),
            0)) {
        rs_follow_later(worker, slot, position, label, worker->mark->rank);
        return;
    }
    if (variant.copied && rs_needs_remembering(worker, map, zone))
        rs_remember_slot(worker, slot, label, worker->mark->rank, zone);
    __builtin_prefetch(&map->marks[rs_bit_of(map, position) / 64]);
    if (variant.pass != RS_PASS_PLAIN)
        __builtin_prefetch(&map->card_labels[rs_bit_of(map, position) >> RS_CARD_BITS_SHIFT]);
    /* A scan has its matrix from the first pass. */
    if (variant.copied || variant.pass != RS_PASS_SETS)
        rs_sums_add(&worker->references, zone, 1);
    if (__builtin_expect(worker->found_count == RS_FOUND_REFERENCES, 0))
        rs_mark_found(worker, RS_FOUND_REFERENCES - KEPT);
    worker->found[worker->found_count++] = position | (uint64_t)label << RS_LABEL_SHIFT;
}

RS_HOT void rs_follow(rs_scanner *scanner, rs_variant variant, uint64_t slot, uint64_t position,
                      uint32_t label) {
    if (position - scanner->start < scanner->reach && position % sizeof(uint64_t) == 0) {
        scanner->references++;
        rs_reach_own(scanner, variant, position, label);
    } else {
        rs_follow_far(scanner->worker, scanner->map, variant, slot, position, label);
    }
}

/* The label that a reference hands on if its field has no name. */
RS_HOT uint32_t rs_label_inside(rs_variant variant, uint32_t label) {
    return variant.pass == RS_PASS_PLAIN ? 0 : label | (variant.pass == RS_PASS_PATHS);
}

/* Follows the reference at a position, whose bytes are at slot. Field 0 has no name. In the second pass, a
 * reference that passes a gateway waits for its turn: that only saves work, so a bounded number do. */
RS_HOT void rs_scan_slot(rs_scanner *scanner, rs_variant variant, const char *slot, uint64_t position,
                         uint32_t label, uint32_t field) {
    enum { MOST_WAITING = 1 << 14 };
    rs_worker *worker = scanner->worker;
    uint64_t target = 0;
    if (!rs_decode(scanner, variant, slot, &target))
        return;
    uint32_t crossed = rs_label_inside(variant, label);
    if (variant.pass != RS_PASS_PLAIN && field) {
        crossed = rs_worker_cross(worker, label, field);
        uint16_t rank = variant.pass == RS_PASS_SETS ? worker->mark->labels.sets.ranks[crossed] : 0;
        if (crossed != label && rank > worker->mark->rank && worker->deferred.count < MOST_WAITING) {
            rs_follow_later(worker, position, target, crossed, rank);
            return;
        }
    }
    rs_follow(scanner, variant, position, target, crossed);
}

/* Before each of a great number of references: with enough objects ready, the rest only turn grey. */
RS_HOT void rs_keep_room(rs_scanner *scanner) {
    if (scanner->ready_tail - scanner->worker->ready_head >= RS_READY_OBJECTS / 2)
        scanner->reach = 0;
}

/* Adjacent slots without names, the first of which has the given position. */
RS_HOT void rs_scan_elements(rs_scanner *scanner, rs_variant variant, const char *slots, uint64_t first,
                             size_t count, uint32_t label) {
    for (uint64_t at = 0; at < count * rs_slot_size(variant); at += rs_slot_size(variant)) {
        rs_keep_room(scanner);
        rs_scan_slot(scanner, variant, slots + at, first + at, label, 0);
    }
}
