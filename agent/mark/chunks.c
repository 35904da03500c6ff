#include "mark/chunks.h"

#include "mark/postponed.h"

enum { WORD = sizeof(uintptr_t), PIECE_WORDS = 64 };

static void note_code(rs_worker *worker, const char *words, size_t count, uint32_t label) {
    rs_mark *mark = worker->mark;
    for (size_t i = 0; mark->heap->is_code && i < count; i++) {
        uintptr_t word = 0;
        memcpy(&word, words + i * WORD, WORD);
        if (!mark->heap->is_code(word))
            continue;
        uint32_t *known = rs_index_place(&worker->known_code, word);
        rs_mark_need(mark, known);
        if (known && !*known) {
            *known = 1;
            rs_worker_note(worker, &worker->code, (rs_edge){.position = word, .label = label});
        }
    }
}

typedef struct guess {
    rs_worker *worker;
    uint32_t label;
} guess;

static bool follow_guess(uintptr_t address, void *argument) {
    const guess *frames = argument;
    const rs_mark *mark = frames->worker->mark;
    uint64_t position = address - mark->map.base;
    if (rs_guess_holds(frames->worker, position))
        rs_follow_far(frames->worker, &mark->map, rs_variant_of(mark), RS_NO_SLOT, position, frames->label);
    return true;
}

static void guess_words(rs_worker *worker, const rs_slice *slice) {
    rs_mark *mark = worker->mark;
    guess frames = {worker, slice->label};
    /* Checking a candidate moves a survey's cache, so each piece is copied out of it. */
    uintptr_t piece[PIECE_WORDS];
    for (size_t done = 0, count = 0; done < slice->count; done += count) {
        count = slice->count - done < PIECE_WORDS ? slice->count - done : PIECE_WORDS;
        const char *words = rs_view(worker, slice->position + done * WORD, count * WORD);
        if (!words)
            break;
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
    worker->steps += slice->count / 2;
}

void rs_guess_frames(rs_worker *worker, const rs_slice *slice) {
    guess_words(worker, slice);
    if (rs_worker_interrupted(worker))
        rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
}

static uint32_t frames_label(rs_worker *worker, uint32_t label, uint32_t passing_field) {
    return rs_worker_cross(worker, rs_worker_cross(worker, label, passing_field), RS_FIELD_VIRTUAL_STACKS);
}

static void guess_chunk(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label) {
    rs_mark *mark = worker->mark;
    rs_chunk frames = mark->heap->read_chunk(&mark->heap->layout, object->start);
    if (frames.first_word >= frames.words)
        return;
    atomic_store_explicit(&mark->guessed_frames, true, memory_order_relaxed);
    rs_slice all = {.position = position + object->class->shape.bytes + frames.first_word * WORD,
                    .count = (uint32_t)(frames.words - frames.first_word),
                    .label = frames_label(worker, label, RS_FIELD_GUESSED),
                    .frames = frames.passed && mark->heap->uncolour ? RS_COLOURED_FRAMES : RS_FRAMES};
    if (mark->rank >= RS_RANK_GUESSED && all.count > RS_SLICE_SLOTS)
        rs_worker_split(worker, all.frames, all.position, all.position + (uint64_t)all.count * WORD,
                        all.label);
    else if (mark->rank >= RS_RANK_GUESSED)
        guess_words(worker, &all);
    if (mark->rank < RS_RANK_GUESSED || rs_worker_interrupted(worker))
        rs_postpone(mark, position, RS_RANK_GUESSED);
}

void rs_resume_chunk(rs_worker *worker, uint64_t position, const rs_object_view *object) {
    guess_chunk(worker, position, object, rs_label_of(worker->mark, position));
}

void rs_scan_chunk(rs_scanner *scanner, uint64_t position, const rs_object_view *object, uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_mark *mark = worker->mark;
    rs_variant variant = rs_variant_of(mark);
    rs_chunk frames = mark->heap->read_chunk(&mark->heap->layout, object->start);
    const char *chunk = frames.mapped ? rs_view(worker, position, object->bytes) : NULL;
    if (!chunk) {
        guess_chunk(worker, position, object, label);
        return;
    }
    uint64_t size = rs_slot_size(variant);
    uint32_t start = object->class->shape.bytes;
    const uint8_t *map = (const uint8_t *)chunk + start + frames.words * WORD;
    uint32_t sure = frames_label(worker, label, RS_FIELD_PASSING);
    for (uint64_t slot = frames.first_word * WORD / size; slot < frames.words * WORD / size; slot++) {
        if (map[slot / 8] >> slot % 8 & 1)
            rs_scan_elements(scanner, variant, chunk + start + slot * size, position + start + slot * size, 1,
                             sure);
    }
    if (frames.first_word < frames.words)
        note_code(worker, chunk + start + frames.first_word * WORD, frames.words - frames.first_word,
                  frames_label(worker, label, RS_FIELD_GUESSED));
    worker->steps += (uint32_t)(frames.words / 8);
}
