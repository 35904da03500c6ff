/* The frames of parked virtual threads, which lie in the heap in stack chunks. */
#include "hotspot/roots.h"
#include "mark/mark.h"

enum { WORD = sizeof(uintptr_t), PIECE_WORDS = 64 };

static void follow_mapped(rs_worker *worker, const char *frames, uint64_t first_word, uint64_t words) {
    uint32_t size = rs_heap_layout.reference_size;
    const uint8_t *map = (const uint8_t *)frames + words * WORD;
    for (uint64_t slot = first_word * WORD / size; slot < words * WORD / size; slot++) {
        if (map[slot / 8] >> slot % 8 & 1)
            rs_worker_follow_slot(worker, frames + slot * size);
    }
    worker->steps += (uint32_t)(words / 8);
}

void rs_scan_chunk(rs_worker *worker, uint64_t position, const rs_shape *shape, uint64_t bytes) {
    const char *chunk = rs_worker_view(worker, position, shape->bytes);
    if (!chunk)
        return;
    rs_chunk frames = rs_chunk_read(&rs_heap_layout, chunk);
    uint64_t start = position + shape->bytes;
    if (frames.mapped && (chunk = rs_worker_view(worker, position, bytes)))
        follow_mapped(worker, chunk + shape->bytes, frames.first_word, frames.words);
    else
        rs_split(worker, RS_PACKET_FRAMES, start + frames.first_word * WORD, start + frames.words * WORD,
                 WORD);
}

static bool follow_guess(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    uint64_t position = address - worker->mark->map.base;
    uint64_t bytes = 0;
    if (rs_worker_object_at(worker, position, &bytes))
        rs_worker_follow(worker, position);
    return true;
}

void rs_guess_frames(rs_worker *worker, uint64_t position, uint64_t words) {
    /* Checking a candidate moves a survey's cache, so each piece is copied out of it. */
    for (uintptr_t piece[PIECE_WORDS]; words;) {
        size_t count = words < PIECE_WORDS ? words : PIECE_WORDS;
        const char *frames = rs_worker_view(worker, position, count * WORD);
        if (!frames)
            return;
        memcpy(piece, frames, count * WORD);
        for (size_t i = 0; i < count; i++)
            rs_visit_stack_word(piece[i], true, follow_guess, worker);
        position += count * WORD;
        words -= count;
    }
}
