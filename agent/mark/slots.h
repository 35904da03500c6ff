/* From a slot that holds a reference to the worker's list of references found: decodes it, checks it, counts
 * it for the matrix, and puts it aside if its turn has not come. The marker's loop is compiled once for each
 * variant that it is used with. */
#pragma once

#include "mark/found.h"

typedef enum rs_encoding { RS_NARROW, RS_WIDE, RS_COLOURED } rs_encoding;

typedef struct rs_variant {
    rs_encoding encoding;
    bool careful; /* through a survey's cache */
    bool labelled;
    bool annexes;
} rs_variant;

/* A copy of what the loop reads all the time, which the compiler can keep from aliasing its stores. */
typedef struct rs_scanner {
    rs_worker *worker;
    rs_heap_map map;
    rs_layout layout;
    rs_class_table classes;
    uint64_t narrow_origin; /* the position that a compressed reference of 0 would stand for */
    bool sets;              /* it is the second pass */
} rs_scanner;

static inline rs_scanner rs_scanner_of(rs_worker *worker) {
    const rs_mark *mark = worker->mark;
    return (rs_scanner){worker,
                        mark->map,
                        mark->heap->layout,
                        mark->classes.table,
                        mark->heap->layout.narrow_base - mark->map.base,
                        mark->pass == RS_PASS_SETS};
}

static inline rs_variant rs_variant_of(const rs_mark *mark) {
    rs_encoding plain = mark->heap->layout.reference_size == sizeof(uint32_t) ? RS_NARROW : RS_WIDE;
    return (rs_variant){mark->heap->uncolour ? RS_COLOURED : plain, mark->cache != NULL,
                        mark->pass != RS_PASS_PLAIN, mark->map.annexes != NULL};
}

RS_HOT uint64_t rs_slot_size(rs_variant variant) {
    return variant.encoding == RS_NARROW ? sizeof(uint32_t) : sizeof(uintptr_t);
}

/* False for null, and for what a scan sees at once to be no object. Another invalid reference gives a
 * position past the span. */
RS_HOT bool rs_decode(const rs_scanner *scanner, rs_variant variant, const char *slot, uint64_t *position) {
    if (variant.encoding == RS_NARROW) {
        uint64_t narrow = rs_u32_at(slot, 0);
        *position = scanner->narrow_origin + (narrow << scanner->layout.narrow_shift);
        return narrow != 0;
    }
    uintptr_t reference = 0;
    memcpy(&reference, slot, sizeof reference);
    if (variant.encoding == RS_COLOURED ? !(reference >> RS_COLOURED_NULL_BITS) : !reference)
        return false;
    /* A dead object may need a forwarding table that the collector is freeing. */
    if (variant.encoding == RS_COLOURED)
        reference = scanner->map.heap->uncolour(reference, scanner->worker->mark->tolerant);
    *position = reference - scanner->map.base;
    /* The colours in an old copy mislead. A position beside a real object would take its pair of marks, and
     * hide it for as long as that is grey. */
    return variant.encoding != RS_COLOURED || variant.careful || !scanner->worker->mark->tolerant ||
           rs_guess_holds(scanner->worker, *position);
}

/* The position of a slot that is not in the heap, or that cannot be read again by itself. */
#define RS_NO_SLOT UINT64_MAX

/* Follows a reference when its rank is due, which may be later than now. The slot is where it was read. */
void rs_follow_later(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label, uint16_t rank);

/* In a survey: notes a reference from an old region to where the next collection will move things. */
void rs_note_young_slot(rs_worker *worker, uint64_t slot, uint32_t label, uint16_t rank, uint32_t target);

RS_HOT void rs_make_room(rs_worker *worker) {
    enum { KEPT = 64 }; /* whose marks are still on their way */
    if (__builtin_expect(worker->found_count == RS_FOUND_REFERENCES, 0))
        rs_mark_found(worker, RS_FOUND_REFERENCES - KEPT);
}

/* Makes an object of the worker's own bin black and ready, unless it is marked. */
RS_HOT void rs_reach_own(const rs_scanner *scanner, rs_variant variant, uint64_t position, uint32_t label) {
    rs_worker *worker = scanner->worker;
    const rs_heap_map *map = &scanner->map;
    if (variant.labelled) {
        if (rs_reach_labelled(worker, map, scanner->sets, position, label, true))
            rs_make_ready(worker, map, variant.careful, position | (uint64_t)label << RS_LABEL_SHIFT);
        return;
    }
    uint64_t start = worker->own.start;
    if (rs_claim(worker, map, variant.annexes, rs_marks_at(map, start), position - start))
        rs_make_ready(worker, map, variant.careful, position);
}

/* A reference whose target is left to whoever takes its bin. */
RS_HOT void rs_follow_far(const rs_scanner *scanner, rs_variant variant, uint64_t slot, uint64_t position,
                          uint32_t label) {
    rs_worker *worker = scanner->worker;
    const rs_heap_map *map = &scanner->map;
    uint32_t region = position < map->span ? map->regions[position >> map->bin_shift] : 0;
    if (__builtin_expect(
            !region || position % sizeof(uint64_t) ||
                (variant.careful && position % RS_UNIT >= map->filled[position >> RS_UNIT_SHIFT]),
            0)) {
        rs_follow_later(worker, slot, position, label, worker->mark->rank);
        return;
    }
    if (variant.careful && map->young[region] && !map->young[worker->region])
        rs_note_young_slot(worker, slot, label, worker->mark->rank, region);
    __builtin_prefetch(rs_marks_at(map, position));
    if (variant.labelled)
        __builtin_prefetch(rs_card_of(map, position));
    if (variant.annexes)
        __builtin_prefetch(&map->annexes[position >> RS_CARD_BYTES_SHIFT]);
    if (!variant.labelled || variant.careful || !scanner->sets)
        rs_sums_add(&worker->references, region, 1);
    rs_make_room(worker);
    worker->found[worker->found_count++] = position | (uint64_t)label << RS_LABEL_SHIFT;
}

RS_HOT void rs_follow_now(const rs_scanner *scanner, rs_variant variant, uint64_t slot, uint64_t position,
                          uint32_t label) {
    rs_worker *worker = scanner->worker;
    if (position - worker->own.start < worker->own.reach && position % sizeof(uint64_t) == 0 &&
        worker->ready_tail - worker->ready_head < RS_READY_OBJECTS / 2) {
        worker->own.references += !variant.labelled || variant.careful || !scanner->sets;
        rs_reach_own(scanner, variant, position, label);
    } else {
        rs_follow_far(scanner, variant, slot, position, label);
    }
}

/* A reference in a named field. In the second pass, one that passes a gateway waits for its turn. */
RS_HOT void rs_follow_field(const rs_scanner *scanner, rs_variant variant, uint64_t slot, uint64_t position,
                            uint32_t label, uint32_t field) {
    rs_worker *worker = scanner->worker;
    uint32_t crossed = rs_worker_cross(worker, label, field);
    if (scanner->sets && crossed != label && worker->mark->labels.sets.ranks[crossed] > worker->mark->rank)
        rs_follow_later(worker, slot, position, crossed, worker->mark->labels.sets.ranks[crossed]);
    else
        rs_follow_now(scanner, variant, slot, position, crossed);
}

/* Adjacent slots, the first of which has the given position. Without fields none of them is named. */
RS_HOT void rs_scan_slots(const rs_scanner *scanner, rs_variant variant, const char *slots, uint64_t first,
                          size_t count, uint32_t label, const uint32_t *fields) {
    uint64_t size = rs_slot_size(variant);
    uint32_t inside = variant.labelled ? label | !scanner->sets : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t position = 0;
        if (!rs_decode(scanner, variant, slots + i * size, &position))
            continue;
        if (variant.labelled && fields && fields[i])
            rs_follow_field(scanner, variant, first + i * size, position, label, fields[i]);
        else
            rs_follow_now(scanner, variant, first + i * size, position, inside);
    }
}
