/* Marks the objects that references lead to. Without labels that is one atomic operation on the marks, or
 * none in the worker's own bin; with them it happens under the card's lock, and an object whose label changes
 * turns grey again. */
#pragma once

#include "mark/marks.h"

RS_HOT void rs_make_ready(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t entry) {
    if (!careful) {
        __builtin_prefetch((const char *)(map->base + (entry & RS_POSITION_MASK)));
        __builtin_prefetch((const char *)(map->base + (entry & RS_POSITION_MASK) + 24));
    }
    worker->ready[worker->ready_tail++ % RS_READY_OBJECTS] = entry;
}

/* Of a label's repeats, 2 to the power of this are noted for each doubling of their number. */
enum { RS_SAMPLE_BITS = 3 };

static inline uint64_t *rs_card_of(const rs_heap_map *map, uint64_t position) {
    return &map->card_labels[position >> map->bit_shift >> RS_CARD_SHIFT];
}

static inline uint32_t rs_pair_of(const rs_heap_map *map, uint64_t position) {
    return (position >> map->bit_shift >> 1) % RS_CARD_PAIRS;
}

/* Which other path had reached the object tells the fields that share their data. */
static inline void rs_note_repeat(rs_worker *worker, const rs_heap_map *map, uint64_t position,
                                  uint32_t label) {
    uint64_t count = ++worker->paths[label].repeats;
    int weight = 63 - __builtin_clzl(count >> RS_SAMPLE_BITS | 1);
    uint32_t other = 0;
    if (!(count & ((UINT64_C(1) << weight) - 1)) &&
        rs_label_read(rs_card_of(map, position), rs_pair_of(map, position), &other) && other / 2 != label / 2)
        rs_worker_note(worker, &worker->repeats,
                       (rs_edge){.position = other, .label = label, .rank = (uint16_t)weight});
}

/* Returns whether the object is now the caller's to scan, which it can be only if that is wanted. */
RS_HOT bool rs_reach_labelled(rs_worker *worker, const rs_heap_map *map, bool sets, uint64_t position,
                              uint32_t label, bool wanted) {
    rs_mark *mark = worker->mark;
    uint64_t *card = rs_card_of(map, position);
    uint32_t pair = rs_pair_of(map, position);
    uint64_t bit = position >> map->bit_shift;
    uint64_t *marks = &map->marks[bit / 64];
    uint64_t both = UINT64_C(3) << (bit & 62);
    uint32_t known = 0;
    if (__atomic_load_n(marks, __ATOMIC_ACQUIRE) & both) {
        if (!sets) {
            rs_note_repeat(worker, map, position, label);
            return false;
        }
        /* A set only shrinks, so even an old one shows that there is nothing to do. */
        if (rs_label_read(card, pair, &known) && rs_worker_meet(worker, known, label) == known)
            return false;
    }
    uint64_t word = rs_card_lock(card, mark->plan.workers > 1);
    uint64_t state = __atomic_load_n(marks, __ATOMIC_RELAXED);
    bool changed = !(state & both);
    if (!changed && sets) {
        known = rs_label_in(word, pair);
        label = rs_worker_meet(worker, known, label);
        changed = label != known;
        wanted = false;
        if (changed && (state & both) == both)
            rs_worker_note(worker, &worker->relabelled, (rs_edge){.position = position, .label = known});
    }
    if (changed) {
        if (!rs_label_write(&word, pair, label, &worker->chunks, &mark->labels.chunks))
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
        __atomic_store_n(marks, (state & ~both) | (wanted ? both : UINT64_C(1) << bit % 64),
                         __ATOMIC_RELEASE);
    }
    rs_card_unlock(card, word);
    if (changed && !wanted)
        rs_dirty_card(worker, &mark->map, position);
    return changed && wanted;
}

/* Without labels: notes pairs of marks in a word of the worker's bin as black. */
RS_HOT void rs_blacken(rs_own_bin *own, size_t word, uint64_t pairs) {
    uint64_t before = own->black[word];
    own->words[own->word_count] = (uint16_t)word;
    own->word_count += !before;
    own->black[word] = before | pairs;
}

/* Makes the targets of the worker's first references found grey. */
void rs_mark_found(rs_worker *worker, size_t count);

/* Makes one object grey. Its region must be in use. */
void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label);

/* With labels: makes the grey objects of the card at a position black, and ready. */
void rs_claim_labelled_card(rs_worker *worker, uint64_t start);

/* No object could be read at a black position: it is none, or the collector cut a survey's read short. */
void rs_mark_reject(rs_worker *worker, uint64_t position);
