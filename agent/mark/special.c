#include "mark/special.h"

#include "mark/slots.h"

enum { WORD = sizeof(uintptr_t), PIECE_WORDS = 64 };

static void scan_mirror(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                        uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_mark *mark = worker->mark;
    rs_variant variant = rs_variant_of(mark);
    uint32_t first = object->class->shape.bytes;
    uint64_t end =
        first + rs_u32_at(object->start, scanner->layout.mirror_statics_offset) * rs_slot_size(variant);
    uintptr_t klass = 0;
    memcpy(&klass, object->start + scanner->layout.mirror_klass_offset, sizeof klass);
    const rs_class_info *info = rs_classes_mirrored(&mark->classes, klass);
    if (info && info->unit)
        rs_worker_reach_unit(worker, info->unit, label);
    bool named = variant.labelled && info && !(info->traits.flags & RS_TRAIT_PLUMBING_STATICS);
    for (uint32_t at = first; at < end && end <= object->bytes; at += (uint32_t)rs_slot_size(variant)) {
        uint64_t target = 0;
        if (!rs_decode(scanner, variant, object->start + at, &target))
            continue;
        uint32_t field =
            named ? rs_fields_id(&mark->labels.fields, info->traits.name_key + rs_mix(end),
                                 (rs_field){.kind = RS_HOLDER_STATIC, .owner = klass, .offset = at})
                  : 0;
        rs_follow_field(scanner, variant, position + at, target, label, field);
    }
}

/* A concurrent collector frees a dead referent's region before it has cleared the reference. */
static bool decode_weakly(const rs_scanner *scanner, rs_variant variant, const char *slot, uint64_t *target) {
    return rs_decode(scanner, variant, slot, target) && *target < scanner->map.span &&
           (variant.careful || rs_heap_map_holds(&scanner->map, *target, scanner->layout.smallest));
}

/* The link keeps the references that wait to be queued. A collector that is marking uses it too, for lists
 * that keep nothing, so it counts as a guess. */
static void scan_discovered(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                            uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_variant variant = rs_variant_of(worker->mark);
    uint32_t offset = scanner->layout.reference_discovered_offset;
    uint64_t next = 0;
    if (!offset || !decode_weakly(scanner, variant, object->start + offset, &next) || next == position)
        return;
    label = rs_worker_cross(worker, label, RS_FIELD_PASSING);
    if (worker->mark->rank < RS_RANK_GUESSED)
        rs_follow_later(worker, position + offset, next, label, RS_RANK_GUESSED);
    else
        rs_follow_now(scanner, variant, position + offset, next, label);
}

static void scan_referent(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                          uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_mark *mark = worker->mark;
    rs_variant variant = rs_variant_of(mark);
    uint64_t referent = 0;
    uint64_t next = 0;
    scan_discovered(scanner, position, object, label);
    bool queued = rs_decode(scanner, variant, object->start + scanner->layout.reference_next_offset, &next);
    bool weak = object->class->shape.form == RS_FORM_WEAK_REFERENCE;
    if ((weak && !queued) ||
        !decode_weakly(scanner, variant, object->start + scanner->layout.referent_offset, &referent))
        return;
    uint32_t field = RS_FIELD_SOFT;
    uint16_t rank = RS_RANK_SOFT;
    if (weak) { /* old builds of JDK 8 queue a phantom reference uncleared, and keep its referent */
        field = 0;
        rank = RS_RANK_STRONG;
    } else if (object->class->shape.form == RS_FORM_FINAL_REFERENCE) {
        field = queued ? RS_FIELD_FINALIZER : RS_FIELD_PASSING;
        rank = queued ? RS_RANK_FINALIZING : RS_RANK_FINAL;
    }
    /* A survey has to guess at stacks, and a cache in a local variable is a cache all the same. */
    if (mark->rank >= RS_RANK_GUESSED && field == RS_FIELD_SOFT)
        rank = RS_RANK_GUESSED_SOFT;
    uint64_t slot = position + scanner->layout.referent_offset;
    label = rs_worker_cross(worker, label, field);
    if (rank > mark->rank)
        rs_follow_later(worker, slot, referent, label, rank);
    else
        rs_follow_now(scanner, variant, slot, referent, label);
}

static void note_code(rs_worker *worker, const char *words, size_t count, uint32_t label) {
    rs_mark *mark = worker->mark;
    for (size_t i = 0; mark->heap->is_code && i < count; i++) {
        uintptr_t word = 0;
        memcpy(&word, words + i * WORD, WORD);
        if (!mark->heap->is_code(word))
            continue;
        uint32_t *known = rs_index_place(&worker->known_code, word);
        if (!known) {
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
        } else if (!*known) {
            *known = 1;
            rs_worker_note(worker, &worker->code, (rs_edge){.position = word, .label = label});
        }
    }
}

/* Follows the references in a stack chunk if the collector has mapped them, and else queues its frames. */
static void scan_chunk(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                       uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_mark *mark = worker->mark;
    rs_variant variant = rs_variant_of(mark);
    rs_chunk frames = mark->heap->read_chunk(&scanner->layout, object->start);
    uint64_t start = position + object->class->shape.bytes;
    const char *chunk =
        frames.mapped ? rs_view(worker, &scanner->map, variant.careful, position, object->bytes) : NULL;
    label =
        rs_worker_cross(worker, rs_worker_cross(worker, label, RS_FIELD_PASSING), RS_FIELD_VIRTUAL_STACKS);
    if (!chunk) {
        if (frames.first_word < frames.words)
            atomic_store_explicit(&mark->guessed_frames, true, memory_order_relaxed);
        rs_worker_split(worker, frames.passed && mark->heap->uncolour ? RS_COLOURED_FRAMES : RS_FRAMES,
                        start + frames.first_word * WORD, start + frames.words * WORD, label);
        return;
    }
    uint64_t size = rs_slot_size(variant);
    const char *slots = chunk + object->class->shape.bytes;
    const uint8_t *map = (const uint8_t *)slots + frames.words * WORD;
    for (uint64_t slot = frames.first_word * WORD / size; slot < frames.words * WORD / size; slot++) {
        if (map[slot / 8] >> slot % 8 & 1)
            rs_scan_slots(scanner, variant, slots + slot * size, start + slot * size, 1, label, NULL);
    }
    if (frames.first_word < frames.words)
        note_code(worker, slots + frames.first_word * WORD, frames.words - frames.first_word, label);
    worker->steps += (uint32_t)(frames.words / 8);
}

void rs_scan_special(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label) {
    const rs_scanner scanner = rs_scanner_of(worker);
    if (object->class->shape.form == RS_FORM_MIRROR)
        scan_mirror(&scanner, position, object, label);
    else if (object->class->shape.form == RS_FORM_STACK_CHUNK)
        scan_chunk(&scanner, position, object, label);
    else
        scan_referent(&scanner, position, object, label);
}

typedef struct guess {
    rs_scanner scanner;
    uint32_t label;
} guess;

static bool follow_guess(uintptr_t address, void *argument) {
    const guess *frames = argument;
    rs_worker *worker = frames->scanner.worker;
    uint64_t position = address - frames->scanner.map.base;
    if (rs_guess_holds(worker, position))
        rs_follow_now(&frames->scanner, rs_variant_of(worker->mark), RS_NO_SLOT, position, frames->label);
    return true;
}

void rs_guess_frames(rs_worker *worker, const rs_slice *slice) {
    rs_mark *mark = worker->mark;
    guess frames = {rs_scanner_of(worker), slice->label};
    /* Checking a candidate moves a survey's cache, so each piece is copied out of it. */
    uintptr_t piece[PIECE_WORDS];
    for (size_t done = 0, count = 0; done < slice->count; done += count) {
        count = slice->count - done < PIECE_WORDS ? slice->count - done : PIECE_WORDS;
        const char *words =
            rs_view(worker, &mark->map, mark->cache, slice->position + done * WORD, count * WORD);
        if (!words)
            return;
        memcpy(piece, words, count * WORD);
        note_code(worker, words, count, slice->label);
        /* Among coloured references a plain address is a dead slot's, and may lead to an old copy. */
        for (size_t i = 0; i < count; i++) {
            if (slice->frames == RS_FRAMES)
                mark->heap->visit_stack_word(piece[i], true, follow_guess, &frames);
            else
                follow_guess(mark->heap->uncolour(piece[i], true), &frames);
        }
    }
}

void rs_note_queue(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label) {
    rs_mark *mark = worker->mark;
    const rs_field_run *runs = (const rs_field_run *)object->class->shape.runs;
    const uint32_t *fields = object->class->fields;
    for (uint32_t i = 0, index = 0; i < object->class->shape.run_count; i++) {
        for (uint64_t k = 0; k < runs[i].count; k++, index++)
            rs_worker_note(worker, &mark->trail->queue_slots,
                           (rs_edge){position + runs[i].offset + k * mark->heap->layout.reference_size,
                                     rs_worker_cross(worker, label, fields ? fields[index] : 0),
                                     RS_EDGE_STALE_SLOT, mark->rank, 0});
    }
}
