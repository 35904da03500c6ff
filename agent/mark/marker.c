#include "mark/marker.h"

#include "mark/roots.h"
#include "mark/slots.h"
#include "mark/special.h"

enum {
    BATCH = 32,              /* objects scanned between two rounds of marking */
    READY_AHEAD = 2 * BATCH, /* objects kept in flight */
    CARDS_AHEAD = 4,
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
    const char *slots = small ? rs_view(worker, &scanner->map, variant.careful, start, end - start) : NULL;
    if (slots) {
        rs_scan_slots(scanner, variant, slots, start, count, label, NULL);
        worker->steps += (uint32_t)count / 4;
    } else if (!again) {
        worker->stats->arrays_split++;
        rs_worker_split(worker, false, start, end, label);
    }
}

RS_HOT void scan_references(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                            const rs_object_view *object, uint32_t label, bool again) {
    rs_worker *worker = scanner->worker;
    const rs_shape *shape = &object->class->shape;
    if (shape->form == RS_FORM_VALUE_ARRAY)
        return;
    const rs_class_info *info = &worker->mark->classes.infos[object->class->id];
    if (variant.careful && info->traits.flags & RS_TRAIT_LINKED_QUEUE) {
        if (!again)
            rs_note_queue(worker, position, object, label);
        return;
    }
    const rs_field_run *runs = (const rs_field_run *)shape->runs;
    const uint32_t *fields = variant.labelled ? info->fields : NULL;
    for (uint32_t i = 0; i < shape->run_count; i++) {
        rs_scan_slots(scanner, variant, object->start + runs[i].offset, position + runs[i].offset,
                      runs[i].count, label, fields);
        fields = fields ? fields + runs[i].count : NULL;
    }
    if (shape->form == RS_FORM_REFERENCE_ARRAY)
        scan_elements(scanner, variant, position, object, label, again);
    else if (__builtin_expect(shape->form != RS_FORM_INSTANCE, 0))
        rs_scan_special(worker, position, object, label);
    else if (variant.careful && !again && info->traits.flags & RS_TRAIT_QUEUE_NODE && worker->found_count)
        worker->mark->trail->unlinked +=
            (worker->found[worker->found_count - 1] & RS_POSITION_MASK) == position;
}

RS_HOT void count_object(const rs_scanner *scanner, rs_variant variant, uint64_t position,
                         const rs_object_view *object, uint32_t label) {
    rs_worker *worker = scanner->worker;
    uint32_t key = object->class->id;
    if (variant.labelled && scanner->sets) {
        if (__builtin_expect(worker->mark->classes.infos[key].traits.flags & RS_TRAIT_DIRECT_BUFFER, 0))
            rs_count_native(worker, position, object, label, 1);
        key = rs_worker_cell(worker, label, key);
    } else if (variant.labelled) {
        worker->paths[label].bytes += object->bytes;
        worker->paths[label].objects++;
    }
    if (__builtin_expect(position % RS_UNIT + object->bytes > RS_UNIT, 0))
        rs_worker_count_large(worker, position, object->bytes, key);
    else
        rs_sums_add(&worker->tallies, key, object->bytes + RS_ONE_OBJECT);
}

RS_HOT void scan_object(const rs_scanner *scanner, rs_variant variant, uint64_t entry) {
    rs_worker *worker = scanner->worker;
    uint64_t position = variant.labelled ? entry & RS_POSITION_MASK : entry;
    uint32_t label = variant.labelled ? (uint32_t)(entry >> RS_LABEL_SHIFT) : 0;
    rs_object_view object =
        rs_view_object(worker, &scanner->map, &scanner->layout, variant.careful, position);
    if (__builtin_expect(!object.class, 0)) {
        rs_mark_reject(worker, position);
        return;
    }
    rs_worker_enter(worker, &scanner->map, position);
    count_object(scanner, variant, position, &object, label);
    uint32_t unit = object.class->unit;
    if (unit && (scanner->sets || !atomic_load_explicit(&worker->mark->units[unit], memory_order_relaxed)))
        rs_worker_reach_unit(worker, unit, label);
    scan_references(scanner, variant, position, &object, label, false);
}

/* Makes the grey objects of the card at a position black, and ready. */
RS_HOT void claim_card(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t start) {
    uint64_t *marks = &map->marks[start >> map->bit_shift >> 6];
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t word = __atomic_load_n(&marks[i], __ATOMIC_SEQ_CST);
        uint64_t pairs = 0;
        do
            pairs = ((word ^ word >> 1) & RS_EVEN_BITS) * 3;
        while (pairs && !__atomic_compare_exchange_n(&marks[i], &word, word | pairs, true, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED));
        for (uint64_t grey = word & pairs; grey; grey &= grey - 1)
            rs_make_ready(worker, map, careful,
                          start + ((i * 64 + (uint64_t)__builtin_ctzl(grey)) << map->bit_shift));
    }
}

RS_HOT void drain(const rs_scanner *scanner, rs_variant variant, const uint64_t *cards, size_t card_count) {
    rs_worker *worker = scanner->worker;
    const rs_heap_map *map = &scanner->map;
    size_t card = 0;
    size_t batch = 0;
    do {
        for (; card < card_count && worker->ready_tail - worker->ready_head < READY_AHEAD; card++) {
            if (card + CARDS_AHEAD < card_count)
                __builtin_prefetch(&map->marks[cards[card + CARDS_AHEAD] >> map->bit_shift >> 6], 1);
            if (variant.labelled)
                rs_claim_labelled_card(worker, cards[card]);
            else
                claim_card(worker, map, variant.careful, cards[card]);
        }
        size_t earlier = worker->found_count;
        size_t ready = worker->ready_tail - worker->ready_head;
        batch = ready < BATCH ? ready : BATCH;
        for (size_t i = 0; i < batch; i++)
            scan_object(scanner, variant, worker->ready[worker->ready_head++ % RS_READY_OBJECTS]);
        /* This batch's marks are still on their way, unless there is nothing else to do. */
        rs_mark_found(worker, ready > batch && earlier < worker->found_count ? earlier : worker->found_count);
        if (__builtin_expect((worker->unflushed += BATCH) > MOST_UNFLUSHED, 0))
            rs_worker_flush(worker);
    } while ((worker->found_count || worker->ready_head != worker->ready_tail || card < card_count) &&
             rs_worker_step(worker, (uint32_t)batch + 1));
}

/* Scans a slice, or else the worker's bin if with_cards; and then what they lead to within that bin. */
RS_HOT void work(rs_worker *worker, rs_variant variant, const rs_slice *slice, bool with_cards) {
    const rs_scanner scanner = rs_scanner_of(worker);
    rs_mark *mark = worker->mark;
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t card_count = with_cards ? rs_take_cards(&mark->map, worker->bin, cards) : 0;
    if (variant.careful)
        rs_cache_load(mark->cache, cards, card_count);
    if (slice) {
        const char *slots = rs_view(worker, &scanner.map, variant.careful, slice->position,
                                    slice->count * rs_slot_size(variant));
        if (slots)
            rs_scan_slots(&scanner, variant, slots, slice->position, slice->count, slice->label, NULL);
        else if (variant.careful && mark->cache->interrupted)
            rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
    }
    drain(&scanner, variant, cards, card_count);
}

#define WORK_AS(encoding, careful, labelled) \
    work(worker, (rs_variant){encoding, careful, labelled}, slice, with_cards)

static void work_as_fits(rs_worker *worker, const rs_slice *slice, bool with_cards) {
    rs_variant variant = rs_variant_of(worker->mark);
    bool narrow = variant.encoding == RS_NARROW;
    if (variant.careful && narrow && variant.labelled)
        WORK_AS(RS_NARROW, true, true);
    else if (variant.careful)
        WORK_AS(variant.encoding, true, variant.labelled);
    else if (narrow && variant.labelled)
        WORK_AS(RS_NARROW, false, true);
    else if (variant.labelled)
        WORK_AS(variant.encoding, false, true);
    else if (narrow)
        WORK_AS(RS_NARROW, false, false);
    else if (variant.encoding == RS_WIDE)
        WORK_AS(RS_WIDE, false, false);
    else
        WORK_AS(RS_COLOURED, false, false);
    if (worker->relabelled.count)
        rs_uncount_relabelled(worker);
    worker->bin = SIZE_MAX;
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
        worker->bin = subject;
        work_as_fits(worker, NULL, true);
    } else if (slice->count) {
        worker->bin = slice->position >> mark->map.bin_shift;
        rs_worker_enter(worker, &mark->map, slice->position);
        if (slice->frames)
            rs_guess_frames(worker, slice);
        work_as_fits(worker, slice->frames ? NULL : slice, false);
    }
    rs_worker_step(worker, (slice ? slice->count : 0) + BATCH);
}

void rs_mark_in_cache(rs_worker *worker) {
    work_as_fits(worker, NULL, false);
}

/* Black marks do not tell in which half of their pair the object starts. In the first half there is a known
 * class word only if it starts there. */
static uint64_t start_in_pair(const rs_scanner *scanner, uint64_t position) {
    rs_worker *worker = scanner->worker;
    const char *first = rs_view(worker, &scanner->map, true, position, scanner->layout.smallest);
    bool there = first && rs_classes_find(&worker->mark->classes, rs_class_word(&scanner->layout, first));
    return there || scanner->map.bit_shift < 3 ? position : position + sizeof(uint64_t);
}

void rs_mark_revisit(rs_worker *worker, size_t bin) {
    const rs_scanner scanner = rs_scanner_of(worker);
    const rs_heap_map *map = &scanner.map;
    rs_variant variant = rs_variant_of(worker->mark);
    size_t first_card = bin * rs_bin_cards(map);
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t count = 0;
    static const uint64_t no_marks[RS_CARD_WORDS];
    for (size_t card = first_card; card < first_card + rs_bin_cards(map); card++) {
        if (memcmp(&map->marks[card * RS_CARD_WORDS], no_marks, sizeof no_marks) != 0)
            cards[count++] = card << RS_CARD_SHIFT << map->bit_shift;
    }
    rs_cache_renew(worker->mark->cache);
    rs_cache_load(worker->mark->cache, cards, count);
    for (size_t i = 0; i < count * RS_CARD_WORDS; i++) {
        uint64_t first_bit = (cards[i / RS_CARD_WORDS] >> map->bit_shift) + i % RS_CARD_WORDS * 64;
        uint64_t word = map->marks[first_bit / 64];
        for (uint64_t black = word & word >> 1 & RS_EVEN_BITS; black; black &= black - 1) {
            uint64_t bit = first_bit + (uint64_t)__builtin_ctzl(black);
            uint64_t position = start_in_pair(&scanner, bit << map->bit_shift);
            rs_object_view object = rs_view_object(worker, map, &scanner.layout, true, position);
            if (!object.class)
                continue;
            rs_worker_enter(worker, map, position);
            scan_references(&scanner, variant, position, &object,
                            rs_label_in(map->card_labels[bit >> RS_CARD_SHIFT], bit / 2 % RS_CARD_PAIRS),
                            true);
        }
    }
    rs_mark_found(worker, worker->found_count);
    rs_worker_step(worker, (uint32_t)count * BATCH);
}
