#include "mark/marker.h"

#include "mark/chunks.h"
#include "mark/inspector.h"
#include "mark/postponed.h"
#include "mark/roots.h"
#include "mark/slots.h"
#include "mark/special.h"
#include "mark/tally.h"
#include "mark/watched.h"

enum {
    RELABELLED_SHIFT = 12,   /* of the heap's bytes for each relabelled object that may wait */
    BATCH = 32,              /* objects scanned between two rounds of marking */
    READY_AHEAD = 2 * BATCH, /* objects kept in flight */
    MOST_ELEMENTS = 64,      /* of an array that counts as simple */
    CARDS_AHEAD = 4,
    /* With less work than this, as along a list, a worker goes on into the bin that a reference leads to. */
    FEW_REFERENCES = 4,
    FEW_PACKETS = 4,
    MOST_UNFLUSHED = 1 << 22 /* so that no tally overflows */
};

RS_HOT uint64_t class_bits(const rs_layout *layout, const char *object) {
    uint64_t bits = 0;
    memcpy(&bits, object + layout->word_offset, sizeof bits);
    return bits & layout->word_mask << layout->word_shift;
}

RS_HOT rs_known_class *known_place(rs_worker *worker, uint64_t bits) {
    return &worker->known[bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RS_KNOWN_BITS)];
}

/* Once an object of the class has been scanned the long way, and has reached the class's unit. */
static void know_class(rs_worker *worker, const rs_class *class, uint32_t label) {
    const rs_mark *mark = worker->mark;
    if (!class->simple || rs_is_watched(worker, class))
        return;
    uint64_t bits = class->word << mark->heap->layout.word_shift;
    rs_known_class *known = known_place(worker, bits);
    if (known->inverse == ~bits)
        return;
    bool array = class->shape.form >= RS_FORM_VALUE_ARRAY;
    *known = (rs_known_class){.inverse = ~bits,
                              .slots = class->slots,
                              .class = class,
                              .bytes = class->shape.bytes,
                              .element_bytes = array ? 1U << class->shape.element_shift : 0,
                              .elements = class->shape.form == RS_FORM_REFERENCE_ARRAY,
                              .label = label,
                              .key = rs_worker_admit(worker, class, label)};
    const uint32_t *field = mark->pass == RS_PASS_PLAIN ? NULL : class->fields;
    for (uint64_t slots = class->slots; field && slots; slots &= slots - 1, field++) {
        if (mark->pass == RS_PASS_PATHS ? *field : mark->labels.fields.list[*field].mask)
            known->named |= slots & -slots;
    }
}

/* Scans ready objects for as long as they are simple: small, of a class that the worker knows, and well
 * within its bin. Nineteen in twenty are. Returns how many it did. */
RS_HOT size_t scan_simple_objects(rs_worker *worker, rs_variant variant) {
    rs_scanner scanner = rs_scanner_open(worker);
    const rs_layout *layout = &scanner.map->heap->layout;
    const uint64_t reach = scanner.reach;
    size_t first = worker->ready_head;
    size_t head = first;
    for (; head != first + BATCH && scanner.ready_tail - head - 1 < RS_READY_OBJECTS / 2; head++) {
        uint64_t entry = worker->ready[head % RS_READY_OBJECTS];
        uint64_t position = variant.pass == RS_PASS_PLAIN ? entry : entry & RS_POSITION_MASK;
        uint32_t label = variant.pass == RS_PASS_PLAIN ? 0 : (uint32_t)(entry >> RS_LABEL_SHIFT);
        if (position - scanner.start >= reach)
            break;
        const char *object = variant.copied ? rs_cache_view(worker->cache, position, RS_HEADER_BYTES)
                                            : (const char *)(scanner.map->base + position);
        if (variant.copied && !object)
            break;
        uint64_t bits = class_bits(layout, object);
        rs_known_class *class = known_place(worker, bits);
        uint64_t length = rs_u32_at(object, layout->length_offset);
        uint64_t bytes = (class->bytes + length * class->element_bytes + layout->alignment - 1) &
                         -(uint64_t)layout->alignment;
        if (class->inverse != ~bits || bytes > RS_BLOCK || position - scanner.start + bytes > reach ||
            (class->elements && length > MOST_ELEMENTS) ||
            (variant.copied && position % RS_PAGE + bytes > RS_PAGE &&
             !rs_cache_view(worker->cache, position, class->elements ? bytes : class->bytes)))
            break;

        if (variant.pass == RS_PASS_SETS && class->label != label) {
            class->label = label;
            class->key = rs_worker_admit(worker, class->class, label);
        }
        rs_worker_count(worker, variant.pass, class->key, label, bytes);
        if (variant.inspected)
            rs_inspect(worker, class->class, object, position, label);

        uint64_t size = rs_slot_size(variant);
        for (uint64_t at = class->bytes; class->elements && at < class->bytes + length * size; at += size)
            rs_scan_slot(&scanner, variant, object + at, position + at, label, 0);
        for (uint64_t slots = class->slots, i = 0; slots; slots &= slots - 1, i++) {
            uint64_t at = (unsigned)__builtin_ctzl(slots) * size;
            bool named = variant.pass != RS_PASS_PLAIN && class->named & slots & -slots;
            rs_scan_slot(&scanner, variant, object + at, position + at, label,
                         named ? class->class->fields[i] : 0);
        }
    }
    worker->ready_head = head;
    rs_scanner_close(&scanner);
    return head - first;
}

/* Returns the number of objects scanned. */
RS_HOT size_t scan_batch(rs_worker *worker, rs_variant variant) {
    size_t count = scan_simple_objects(worker, variant);
    if (count == BATCH || worker->ready_head == worker->ready_tail)
        return count;
    uint64_t entry = worker->ready[worker->ready_head++ % RS_READY_OBJECTS];
    uint32_t label = (uint32_t)(entry >> RS_LABEL_SHIFT);
    const rs_class *class = rs_scan_any_object(worker, entry & RS_POSITION_MASK, label);
    if (class)
        know_class(worker, class, label);
    return count + 1;
}

/* Makes the grey objects of the card at a position black, and ready. */
RS_HOT void claim_card(rs_worker *worker, rs_variant variant, uint64_t start) {
    rs_scanner scanner = rs_scanner_open(worker);
    const rs_heap_map *map = scanner.map;
    bool labelled = variant.pass != RS_PASS_PLAIN;
    uint64_t *card = &map->card_labels[start >> rs_card_shift(map)];
    uint64_t labels = labelled ? rs_card_lock(card, worker->mark->plan.workers > 1) : 0;
    size_t first = rs_bit_of(map, start) / 64;
    for (size_t word = first; word < first + RS_CARD_WORDS; word++) {
        size_t own = (size_t)(&map->marks[word] - scanner.marks);
        uint64_t state = __atomic_load_n(&map->marks[word], __ATOMIC_SEQ_CST);
        uint64_t grey = state & rs_grey_pairs(state) & ~(labelled ? 0 : worker->own.black[own]);
        if (grey && labelled)
            __atomic_store_n(&map->marks[word], state | rs_grey_pairs(grey), __ATOMIC_RELEASE);
        else if (grey)
            rs_blacken(&worker->own, own, rs_grey_pairs(grey));
        for (; grey; grey &= grey - 1) {
            uint64_t position = rs_lowest_position(map, word, grey);
            rs_make_ready(&scanner, variant, position,
                          labelled ? rs_label_in(labels, rs_pair_of(rs_bit_of(map, position))) : 0);
        }
    }
    if (labelled)
        rs_card_unlock(card, labels);
    rs_scanner_close(&scanner);
    RS_INVARIANT(worker->ready_tail - worker->ready_head <= RS_READY_OBJECTS);
}

/* Takes the bin of one of the references found, if nobody has it, and makes that target ready. */
RS_HOT void go_to_target(rs_worker *worker, rs_variant variant, size_t found) {
    uint64_t entry = worker->found[found];
    rs_worker_leave_bin(worker);
    if (!rs_worker_take_bin(worker, (entry & RS_POSITION_MASK) >> worker->mark->map.bin_shift, RS_BIN_IDLE))
        return;
    worker->found[found] = worker->found[--worker->found_count];
    rs_scanner scanner = rs_scanner_open(worker);
    rs_reach_own(&scanner, variant, entry & RS_POSITION_MASK, (uint32_t)(entry >> RS_LABEL_SHIFT));
    rs_scanner_close(&scanner);
}

/* With nothing else to do, goes where the last reference found leads. A survey has to end its packet instead,
 * to see whether the collector has paused. */
RS_HOT void move_on(rs_worker *worker, rs_variant variant) {
    const rs_heap_map *map = &worker->mark->map;
    if (variant.copied || !worker->found_count || worker->found_count > FEW_REFERENCES ||
        rs_queue_length(&worker->mark->queues.own[worker->index]) >= FEW_PACKETS)
        return;
    for (size_t i = worker->found_count; i--;) {
        uint64_t position = worker->found[i] & RS_POSITION_MASK;
        __builtin_prefetch((const char *)(map->base + position));
        if (!rs_is_marked(map, position)) {
            go_to_target(worker, variant, i);
            return;
        }
    }
}

/* Scans the grey objects of some cards of the worker's bin, and all that they lead to within it. */
RS_HOT void drain(rs_worker *worker, rs_variant variant, const uint64_t *cards, size_t card_count) {
    const rs_heap_map *map = &worker->mark->map;
    size_t card = 0;
    size_t batch = 0;
    do {
        for (; card < card_count && worker->ready_tail - worker->ready_head < READY_AHEAD; card++) {
            if (card + CARDS_AHEAD < card_count)
                __builtin_prefetch(&map->marks[rs_bit_of(map, cards[card + CARDS_AHEAD]) / 64], 1);
            claim_card(worker, variant, cards[card]);
        }
        size_t earlier = worker->found_count;
        batch = scan_batch(worker, variant);
        worker->scanned += batch;
        bool idle = worker->ready_head == worker->ready_tail && card == card_count;
        if (idle)
            move_on(worker, variant);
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
    rs_heap_map *map = &worker->mark->map;
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t card_count = with_cards ? rs_take_cards(map, worker->own.start >> map->bin_shift, cards) : 0;
    if (variant.copied)
        rs_cache_load(worker->cache, cards, card_count);
    if (slice) {
        const char *slots = rs_view(worker, slice->position, slice->count * rs_slot_size(variant));
        rs_scanner scanner = rs_scanner_open(worker);
        if (slots)
            rs_scan_elements(&scanner, variant, slots, slice->position, slice->count, slice->label);
        else if (variant.copied && worker->cache->interrupted)
            rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
        rs_scanner_close(&scanner);
    }
    drain(worker, variant, cards, card_count);
}

/* These three turn what is known only at run time into constants, one at a time. */
RS_HOT void work_by_pass(rs_worker *worker, rs_variant known, const rs_slice *slice, bool with_cards) {
    if (known.pass == RS_PASS_PLAIN)
        work(worker, (rs_variant){known.encoding, known.copied, RS_PASS_PLAIN, false}, slice, with_cards);
    else if (known.copied && worker->mark->plan.inspector)
        work(worker, (rs_variant){known.encoding, true, RS_PASS_PATHS, true}, slice, with_cards);
    else if (known.pass == RS_PASS_PATHS)
        work(worker, (rs_variant){known.encoding, known.copied, RS_PASS_PATHS, false}, slice, with_cards);
    else
        work(worker, (rs_variant){known.encoding, known.copied, RS_PASS_SETS, false}, slice, with_cards);
}

RS_HOT void work_by_reading(rs_worker *worker, rs_variant known, const rs_slice *slice, bool with_cards) {
    if (known.copied)
        work_by_pass(worker, (rs_variant){known.encoding, true, known.pass, false}, slice, with_cards);
    else
        work_by_pass(worker, (rs_variant){known.encoding, false, known.pass, false}, slice, with_cards);
}

static void work_by_encoding(rs_worker *worker, const rs_slice *slice, bool with_cards) {
    rs_variant known = rs_variant_of(worker->mark);
    if (known.encoding == RS_NARROW)
        work_by_reading(worker, (rs_variant){RS_NARROW, known.copied, known.pass, false}, slice, with_cards);
    else
        work_by_reading(worker, known, slice, with_cards);
    rs_worker_leave_bin(worker);
    rs_mark_need(worker->mark, !worker->chunks.exhausted);
}

/* A survey has to copy a page for each, so it waits until several are likely to share one. */
static void uncount_if_due(rs_worker *worker) {
    const rs_mark *mark = worker->mark;
    uint64_t most = worker->cache ? (mark->map.used_bytes >> RELABELLED_SHIFT) / mark->plan.workers : 0;
    if (worker->relabelled.count > most)
        rs_uncount_relabelled(worker);
}

void rs_mark_packet(rs_worker *worker, uint64_t packet) {
    uint64_t subject = packet >> RS_PACKET_KIND_BITS;
    const rs_slice *slice = rs_kind_of_packet(packet) == RS_PACKET_SLICE ? (const rs_slice *)subject : NULL;
    RS_INVARIANT(!worker->own.held && !worker->found_count && worker->ready_head == worker->ready_tail);
    if (worker->cache)
        rs_cache_renew(worker->cache);
    switch (rs_kind_of_packet(packet)) {
    case RS_PACKET_BIN:
        rs_worker_take_bin(worker, subject, RS_BIN_QUEUED);
        RS_INVARIANT(worker->own.held);
        break;
    case RS_PACKET_SLICE:
        if (!slice->count)
            return;
        rs_worker_enter(worker, slice->position);
        if (slice->frames)
            rs_guess_frames(worker, slice);
        break;
    case RS_PACKET_UNIT:
        rs_mark_unit(worker, (uint32_t)subject);
        break;
    case RS_PACKET_POSTPONED:
        rs_resume_postponed(worker, subject, rs_resume_any_object);
        break;
    case RS_PACKET_STALE:
        rs_rescan_bin(worker, subject);
        break;
    }
    work_by_encoding(worker, slice && !slice->frames ? slice : NULL, worker->own.held);
    uncount_if_due(worker);
    rs_worker_step(worker, (slice ? slice->count : 0) + BATCH);
}

void rs_mark_from_slot(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label) {
    rs_variant variant = rs_variant_of(worker->mark);
    rs_worker_enter(worker, slot);
    rs_follow_far(worker, &worker->mark->map, variant, slot, position, label);
    if (worker->found_count)
        go_to_target(worker, variant, 0);
    work_by_encoding(worker, NULL, false);
}
