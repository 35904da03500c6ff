#include "mark/marker.h"

#include "mark/plain.h"
#include "mark/roots.h"
#include "mark/special.h"

enum {
    RELABELLED_SHIFT = 11,   /* of the heap's bytes for each relabelled object that may wait */
    BATCH = 32,              /* objects scanned between two rounds of marking */
    READY_AHEAD = 2 * BATCH, /* objects kept in flight */
    CARDS_AHEAD = 4,
    /* With less work than this, as along a list, a worker goes on into the bin that a reference leads to. */
    FEW_REFERENCES = 4,
    FEW_PACKETS = 4,
    MOST_UNFLUSHED = 1 << 22 /* so that no tally overflows */
};

static bool is_one_slice(const rs_scanner *scanner, uint64_t position, uint64_t count, uint64_t end) {
    return count <= RS_SLICE_SLOTS && end <= rs_bin_end(&scanner->map, position);
}

/* An array's elements, if they are few and in its bin; otherwise they go in slices. */
RS_HOT void scan_elements(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                          const rs_object_view *array, uint32_t label, bool again) {
    rs_worker *worker = scanner->worker;
    uint64_t count = rs_u32_at(array->start, scanner->layout.length_offset);
    uint64_t start = position + array->class->shape.bytes;
    uint64_t end = start + count * rs_slot_size(variant);
    if (!count || end > position + array->bytes)
        return;
    bool small = is_one_slice(scanner, position, count, end);
    const char *slots =
        small ? rs_view(worker, &worker->mark->map, variant.careful, start, end - start) : NULL;
    if (slots) {
        rs_scan_slots(scanner, variant, slots, start, count, label, NULL);
        worker->steps += (uint32_t)count / 4;
    } else if (!again) {
        worker->stats->arrays_split++;
        rs_worker_split(worker, RS_NO_FRAMES, start, end, label);
    }
}

RS_HOT bool points_at_itself(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                             const rs_object_view *node) {
    const rs_field_run *runs = (const rs_field_run *)node->class->shape.runs;
    uint64_t target = 0;
    for (uint32_t i = 0; i < node->class->shape.run_count; i++) {
        for (uint32_t k = 0; k < runs[i].count; k++) {
            if (rs_decode(scanner, variant, node->start + runs[i].offset + k * rs_slot_size(variant),
                          &target) &&
                target == position)
                return true;
        }
    }
    return false;
}

RS_HOT void scan_references(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                            const rs_object_view *object, uint32_t label, bool again) {
    rs_worker *worker = scanner->worker;
    const rs_shape *shape = &object->class->shape;
    if (shape->form == RS_FORM_VALUE_ARRAY)
        return;
    if (variant.careful && object->class->traits & RS_TRAIT_LINKED_QUEUE) {
        if (!again)
            rs_note_queue(worker, position, object, label);
        return;
    }
    const rs_field_run *runs = (const rs_field_run *)shape->runs;
    const uint32_t *fields = variant.labelled ? object->class->fields : NULL;
    for (uint32_t i = 0; i < shape->run_count; i++) {
        rs_scan_slots(scanner, variant, object->start + runs[i].offset, position + runs[i].offset,
                      runs[i].count, label, fields);
        fields = fields ? fields + runs[i].count : NULL;
    }
    if (shape->form == RS_FORM_REFERENCE_ARRAY)
        scan_elements(scanner, variant, position, object, label, again);
    else if (__builtin_expect(shape->form != RS_FORM_INSTANCE, 0))
        rs_scan_special(worker, position, object, label);
    else if (variant.careful && !again && object->class->traits & RS_TRAIT_QUEUE_NODE)
        worker->mark->trail->unlinked += points_at_itself(scanner, variant, position, object);
}

/* Returns the key under which the object counts. */
RS_HOT uint32_t note_object(const rs_scanner *scanner, rs_variant variant, const rs_class *class,
                            uint64_t bytes, uint32_t label) {
    rs_worker *worker = scanner->worker;
    if (__builtin_expect(class->unit, 0) &&
        ((variant.labelled && scanner->sets) ||
         !atomic_load_explicit(&worker->mark->units[class->unit], memory_order_relaxed)))
        rs_worker_reach_unit(worker, class->unit, label);
    if (variant.labelled && scanner->sets)
        return rs_worker_cell(worker, label, class->id);
    if (variant.labelled) {
        worker->paths[label].bytes += bytes;
        worker->paths[label].objects++;
    }
    return class->id;
}

RS_HOT void scan_any_object(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                            uint32_t label) {
    rs_worker *worker = scanner->worker;
    if (variant.annexes && !variant.labelled && !rs_settle_claim(worker, position))
        return;
    position &= RS_POSITION_MASK;
    rs_object_view object =
        rs_view_object(worker, &worker->mark->map, &scanner->layout, variant.careful, position);
    if (!object.class) {
        rs_mark_reject(worker, position);
        return;
    }
    uint32_t key = note_object(scanner, variant, object.class, object.bytes, label);
    if (variant.labelled && object.class->traits & RS_TRAIT_DIRECT_BUFFER)
        rs_count_native(worker, position, &object, label, 1);
    if (position % RS_UNIT + object.bytes > RS_UNIT)
        rs_worker_count_large(worker, position, object.bytes, key);
    else
        rs_sums_add(&worker->tallies, key, object.bytes + RS_ONE_OBJECT);
    scan_references(scanner, variant, position, &object, label, false);
}

/* Nine objects in ten are small, simple and well within their bin. Returns false for the others. */
RS_HOT bool scan_simple_object(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                               uint32_t label) {
    rs_worker *worker = scanner->worker;
    const rs_layout *layout = &scanner->layout;
    uint64_t offset = position - worker->own.start;
    if (offset >= worker->own.reach || (variant.annexes && !variant.labelled &&
                                        rs_shares_pair(worker, &scanner->map, variant.careful, position)))
        return false;
    const char *object = variant.careful ? rs_cache_view(worker->mark->cache, position, RS_HEADER_BYTES)
                                         : (const char *)(scanner->map.base + position);
    const rs_class *class =
        !variant.careful || object ? rs_classes_find(&scanner->classes, rs_class_word(layout, object)) : NULL;
    if (!class || !class->simple)
        return false;
    uint64_t length = rs_u32_at(object, layout->length_offset) & class->length_mask;
    uint64_t bytes = (class->shape.bytes + (length << class->shape.element_shift) + layout->alignment - 1) &
                     -(uint64_t)layout->alignment;
    if (bytes > RS_UNIT || offset + bytes > worker->own.reach ||
        (variant.careful && !rs_cache_view(worker->mark->cache, position, class->shape.bytes)))
        return false;
    rs_sums_add(&worker->tallies, note_object(scanner, variant, class, bytes, label), bytes + RS_ONE_OBJECT);
    const uint32_t *fields = variant.labelled ? class->fields : NULL;
    for (uint64_t slots = class->slots; slots; slots &= slots - 1) {
        uint64_t at = (uint64_t)__builtin_ctzl(slots) * rs_slot_size(variant);
        rs_scan_slots(scanner, variant, object + at, position + at, 1, label, fields);
        fields = fields ? fields + 1 : NULL;
    }
    return true;
}

/* These two scan some ready objects, and return how many. */
RS_HOT size_t scan_in_turn(const rs_scanner *scanner, rs_variant variant) {
    rs_worker *worker = scanner->worker;
    size_t count = 0;
    for (; count < BATCH && worker->ready_head != worker->ready_tail; count++) {
        uint64_t entry = worker->ready[worker->ready_head++ % RS_READY_OBJECTS];
        uint64_t position = variant.labelled ? entry & RS_POSITION_MASK : entry;
        uint32_t label = variant.labelled ? (uint32_t)(entry >> RS_LABEL_SHIFT) : 0;
        if (__builtin_expect(!scan_simple_object(scanner, variant, position, label), 0))
            scan_any_object(scanner, variant, position, label);
    }
    return count;
}

RS_HOT size_t scan_plainly(const rs_scanner *scanner, rs_variant variant) {
    rs_worker *worker = scanner->worker;
    size_t count = rs_scan_plainly(scanner, variant, BATCH);
    if (count == BATCH || worker->ready_head == worker->ready_tail)
        return count;
    uint64_t position = worker->ready[worker->ready_head++ % RS_READY_OBJECTS];
    scan_any_object(scanner, variant, position, 0);
    if (position - worker->own.start < worker->own.reach)
        rs_know_class(worker, &scanner->layout, (const char *)(scanner->map.base + position));
    return count + 1;
}

/* Makes the grey objects of the card at a position black, and ready. */
RS_HOT void claim_card(rs_worker *worker, const rs_heap_map *map, rs_variant variant, uint64_t start) {
    const uint64_t *marks = rs_marks_at(map, start);
    size_t own = (start - worker->own.start) >> RS_BIT_SHIFT >> 6;
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t first = start + (i * 64 << RS_BIT_SHIFT);
        uint64_t word = __atomic_load_n(&marks[i], __ATOMIC_SEQ_CST);
        uint64_t grey = word & rs_grey_pairs(word) & ~worker->own.black[own + i];
        if (grey)
            rs_blacken(&worker->own, own + i, variant.annexes ? grey : rs_grey_pairs(grey));
        for (; grey; grey &= grey - 1)
            rs_make_ready(worker, map, variant.careful,
                          first + ((uint64_t)__builtin_ctzl(grey) << RS_BIT_SHIFT));
    }
}

/* With nothing else to do, takes the bin of the last reference found, if nobody has it, and makes its target
 * ready. A survey would have to give up the copies that it has. */
RS_HOT void move_on(const rs_scanner *scanner, rs_variant variant) {
    rs_worker *worker = scanner->worker;
    if (variant.careful || !worker->found_count || worker->found_count > FEW_REFERENCES ||
        rs_queue_length(&worker->mark->queues.own[worker->index]) >= FEW_PACKETS)
        return;
    for (size_t i = worker->found_count; i--;) {
        uint64_t entry = worker->found[i];
        uint64_t position = entry & RS_POSITION_MASK;
        __builtin_prefetch((const char *)(scanner->map.base + position));
        if (rs_is_marked(&scanner->map, position))
            continue;
        rs_worker_leave_bin(worker);
        if (rs_worker_take_bin(worker, position >> scanner->map.bin_shift, RS_BIN_IDLE)) {
            worker->found[i] = worker->found[--worker->found_count];
            rs_reach_own(scanner, variant, position, (uint32_t)(entry >> RS_LABEL_SHIFT));
        }
        return;
    }
}

/* Scans the grey objects of some cards of the worker's bin, and all that they lead to within it. */
RS_HOT void drain(const rs_scanner *scanner, rs_variant variant, const uint64_t *cards, size_t card_count) {
    rs_worker *worker = scanner->worker;
    const rs_heap_map *map = &scanner->map;
    size_t card = 0;
    size_t batch = 0;
    do {
        for (; card < card_count && worker->ready_tail - worker->ready_head < READY_AHEAD; card++) {
            if (card + CARDS_AHEAD < card_count)
                __builtin_prefetch(rs_marks_at(map, cards[card + CARDS_AHEAD]), 1);
            if (variant.labelled)
                rs_claim_labelled_card(worker, cards[card]);
            else
                claim_card(worker, map, variant, cards[card]);
            if (variant.annexes && rs_card_annex(map, cards[card]))
                rs_claim_annex(worker, rs_card_annex(map, cards[card]), cards[card]);
        }
        size_t earlier = worker->found_count;
        bool plain = !variant.labelled && !variant.careful && worker->ready_tail - worker->ready_head > 1;
        batch = plain ? scan_plainly(scanner, variant) : scan_in_turn(scanner, variant);
        bool idle = worker->ready_head == worker->ready_tail && card == card_count;
        if (idle)
            move_on(scanner, variant);
        /* This batch's marks are still on their way, unless there is nothing else to do. */
        size_t due = idle || earlier > worker->found_count ? worker->found_count : earlier;
        if (due)
            rs_mark_found(worker, due);
        if (__builtin_expect((worker->unflushed += BATCH) > MOST_UNFLUSHED, 0))
            rs_worker_flush(worker);
    } while ((worker->found_count || worker->ready_head != worker->ready_tail || card < card_count) &&
             rs_worker_step(worker, (uint32_t)batch + 1));
}

/* Scans a slice, or else the dirty cards of the worker's bin if with_cards; and then what that has made
 * ready. */
RS_HOT void work(rs_worker *worker, rs_variant variant, const rs_slice *slice, bool with_cards) {
    const rs_scanner scanner = rs_scanner_of(worker);
    rs_mark *mark = worker->mark;
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t card_count =
        with_cards ? rs_take_cards(&mark->map, worker->own.start >> mark->map.bin_shift, cards) : 0;
    if (variant.careful)
        rs_cache_load(mark->cache, cards, card_count);
    if (slice) {
        const char *slots = rs_view(worker, &mark->map, variant.careful, slice->position,
                                    slice->count * rs_slot_size(variant));
        if (slots)
            rs_scan_slots(&scanner, variant, slots, slice->position, slice->count, slice->label, NULL);
        else if (variant.careful && mark->cache->interrupted)
            rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
    }
    drain(&scanner, variant, cards, card_count);
}

#define WORK_AS(encoding, careful, labelled, annexes) \
    work(worker, (rs_variant){encoding, careful, labelled, annexes}, slice, with_cards)

static void work_as_fits(rs_worker *worker, const rs_slice *slice, bool with_cards) {
    rs_variant variant = rs_variant_of(worker->mark);
    bool narrow = variant.encoding == RS_NARROW;
    if (variant.careful && narrow && variant.labelled)
        WORK_AS(RS_NARROW, true, true, variant.annexes);
    else if (variant.careful)
        WORK_AS(variant.encoding, true, variant.labelled, variant.annexes);
    else if (narrow && variant.labelled)
        WORK_AS(RS_NARROW, false, true, variant.annexes);
    else if (variant.labelled)
        WORK_AS(variant.encoding, false, true, variant.annexes);
    else if (narrow && variant.annexes)
        WORK_AS(RS_NARROW, false, false, true);
    else if (narrow)
        WORK_AS(RS_NARROW, false, false, false);
    else
        WORK_AS(variant.encoding, false, false, variant.annexes);
    rs_worker_leave_bin(worker);
}

/* A survey has to copy a page for each, so it waits until several are likely to share one. */
static void uncount_if_due(rs_worker *worker) {
    const rs_mark *mark = worker->mark;
    if (worker->relabelled.count >
        (mark->cache ? mark->map.used_bin_count << mark->map.bin_shift >> RELABELLED_SHIFT : 0))
        rs_uncount_relabelled(worker);
}

void rs_mark_packet(rs_worker *worker, uint64_t packet) {
    rs_mark *mark = worker->mark;
    uint64_t subject = packet >> 2;
    const rs_slice *slice = packet % 4 == RS_PACKET_SLICE ? (const rs_slice *)subject : NULL;
    if (mark->cache)
        rs_cache_renew(mark->cache);
    if (packet % 4 == RS_PACKET_UNIT) {
        rs_mark_unit(worker, (uint32_t)subject);
    } else if (!slice) {
        rs_worker_take_bin(worker, subject, RS_BIN_QUEUED);
        work_as_fits(worker, NULL, true);
    } else if (slice->count) {
        rs_worker_enter(worker, &mark->map, slice->position);
        if (slice->frames)
            rs_guess_frames(worker, slice);
        work_as_fits(worker, slice->frames ? NULL : slice, false);
    }
    uncount_if_due(worker);
    rs_worker_step(worker, (slice ? slice->count : 0) + BATCH);
}

void rs_mark_from_slot(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label) {
    const rs_scanner scanner = rs_scanner_of(worker);
    rs_variant variant = rs_variant_of(worker->mark);
    rs_worker_enter(worker, &scanner.map, slot);
    rs_follow_now(&scanner, variant, slot, position, label);
    if (worker->found_count && rs_worker_take_bin(worker, position >> scanner.map.bin_shift, RS_BIN_IDLE)) {
        worker->found_count = 0;
        rs_reach_own(&scanner, variant, position, label);
    }
    work_as_fits(worker, NULL, false);
}

static bool has_known_class(const rs_scanner *scanner, uint64_t position) {
    const char *header = rs_view(scanner->worker, &scanner->map, true, position, scanner->layout.smallest);
    return header && rs_classes_find(&scanner->classes, rs_class_word(&scanner->layout, header));
}

static void revisit_object(const rs_scanner *scanner, uint64_t position, uint64_t card_word) {
    rs_worker *worker = scanner->worker;
    rs_object_view object = rs_view_object(worker, &scanner->map, &scanner->layout, true, position);
    if (!object.class)
        return;
    rs_worker_enter(worker, &scanner->map, position);
    scan_references(scanner, rs_variant_of(worker->mark), position, &object,
                    rs_label_in(card_word, rs_pair_of(position)), true);
}

/* Black marks do not tell in which half of their pair the object starts, but a known class word does. With
 * compact headers a field may look like one: both halves are then read, since too much is better than too
 * little. */
static void revisit_pair(const rs_scanner *scanner, uint64_t position) {
    const rs_heap_map *map = &scanner->map;
    uint64_t second = position + sizeof(uint64_t);
    bool first = !rs_annex_of(map, position) && has_known_class(scanner, position);
    if (first)
        revisit_object(scanner, position, *rs_card_of(map, position));
    if (!first || (map->annexes && has_known_class(scanner, second)))
        revisit_object(scanner, second, *rs_card_of(map, position));
}

static uint64_t black_pairs(uint64_t marks) {
    return marks & marks >> 1 & RS_EVEN_BITS;
}

static void revisit_card(const rs_scanner *scanner, uint64_t start) {
    const rs_heap_map *map = &scanner->map;
    const rs_annex *annex = map->annexes ? rs_card_annex(map, start) : NULL;
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t first = start + (i * 64 << RS_BIT_SHIFT);
        for (uint64_t black = black_pairs(*rs_marks_at(map, first)); black; black &= black - 1)
            revisit_pair(scanner, first + ((uint64_t)__builtin_ctzl(black) << RS_BIT_SHIFT));
        for (uint64_t black = annex ? black_pairs(annex->marks[i]) : 0; black; black &= black - 1)
            revisit_object(scanner, first + ((uint64_t)__builtin_ctzl(black) << RS_BIT_SHIFT), annex->labels);
    }
}

void rs_mark_revisit(rs_worker *worker, size_t bin) {
    const rs_scanner scanner = rs_scanner_of(worker);
    const rs_heap_map *map = &scanner.map;
    size_t first_card = bin * rs_bin_cards(map);
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t count = 0;
    static const uint64_t no_marks[RS_CARD_WORDS];
    for (size_t card = first_card; card < first_card + rs_bin_cards(map); card++) {
        if (memcmp(&map->marks[card * RS_CARD_WORDS], no_marks, sizeof no_marks) != 0 ||
            (map->annexes && map->annexes[card]))
            cards[count++] = card << RS_CARD_BYTES_SHIFT;
    }
    rs_cache_renew(worker->mark->cache);
    rs_cache_load(worker->mark->cache, cards, count);
    for (size_t i = 0; i < count; i++)
        revisit_card(&scanner, cards[i]);
    rs_mark_found(worker, worker->found_count);
    rs_worker_step(worker, (uint32_t)count * BATCH);
}
