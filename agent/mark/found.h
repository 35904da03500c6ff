/* Marks the objects that references lead to. Without labels that is one atomic operation on the marks, or
 * none in the worker's own bin; with them it happens under the card's lock, and an object whose label changes
 * turns grey again. */
#pragma once

#include "mark/marks.h"

/* Of a label's repeats, 2 to the power of this are noted for each doubling of their number. */
enum { RS_SAMPLE_BITS = 3 };

/* Whether a reference to a marked object changes nothing. In the first pass, the path that had reached it
 * tells the fields that share their data. */
RS_HOT bool rs_is_repeat(rs_worker *worker, const uint64_t *card, bool sets, uint64_t position,
                         uint32_t label) {
    uint64_t bit = rs_bit_of(&worker->mark->map, position);
    uint32_t known = 0;
    /* A set only shrinks, so even an old one shows that there is nothing to do. */
    if (sets)
        return rs_label_read(card, rs_pair_of(bit), &known) && rs_worker_meet(worker, known, label) == known;
    uint64_t count = ++worker->paths[label].repeats;
    int weight = 63 - __builtin_clzl(count >> RS_SAMPLE_BITS | 1);
    if (!(count & ((UINT64_C(1) << weight) - 1)) && rs_label_read(card, rs_pair_of(bit), &known) &&
        known / 2 != label / 2)
        rs_worker_note(worker, &worker->repeats,
                       (rs_edge){.position = position | (uint64_t)known << RS_LABEL_SHIFT,
                                 .label = label,
                                 .rank = (uint16_t)weight});
    return true;
}

/* With the card locked: whether an object that is marked gets a smaller set, which is then in *label. */
bool rs_shrink_label(rs_worker *worker, uint64_t card_word, uint64_t position, uint32_t *label);

/* Returns whether the object is now the caller's to scan, which it can be only if that is wanted. */
RS_HOT bool rs_reach_labelled(rs_worker *worker, const rs_heap_map *map, bool sets, uint64_t position,
                              uint32_t label, bool wanted) {
    rs_mark *mark = worker->mark;
    uint64_t bit = rs_bit_of(map, position);
    uint64_t *marks = &map->marks[bit / 64];
    uint64_t *card = &map->card_labels[bit >> RS_CARD_BITS_SHIFT];
    uint64_t both = rs_pair_bits(bit);
    if (__atomic_load_n(marks, __ATOMIC_ACQUIRE) & both && rs_is_repeat(worker, card, sets, position, label))
        return false;
    uint64_t word = rs_card_lock(card, mark->plan.workers > 1);
    uint64_t state = __atomic_load_n(marks, __ATOMIC_RELAXED);
    if (__builtin_expect((state & both) != 0, 0)) {
        uint32_t smaller = label;
        if (!sets || !rs_shrink_label(worker, word, position, &smaller)) {
            rs_card_unlock(card, word);
            return false;
        }
        label = smaller;
        wanted = false;
    }
    word = rs_label_write(word, rs_pair_of(bit), label, &worker->chunks, &mark->labels.chunks);
    __atomic_store_n(marks, (state & ~both) | (wanted ? both : rs_own_bit(bit)), __ATOMIC_RELEASE);
    rs_card_unlock(card, word);
    if (!wanted)
        rs_dirty_card(worker, map, position);
    return wanted;
}

/* Without labels: notes marks in a word of the worker's bin as black. */
RS_HOT void rs_blacken(rs_own_bin *own, size_t word, uint64_t bits) {
    uint64_t before = own->black[word];
    own->words[own->word_count] = (uint16_t)word;
    own->word_count += !before;
    own->black[word] = before | bits;
}

/* Without labels: claims an object of the worker's bin, unless it is marked. marks and bit are within that
 * bin. */
RS_HOT bool rs_claim(rs_own_bin *own, const uint64_t *marks, uint64_t bit) {
    if ((own->black[bit / 64] | __atomic_load_n(&marks[bit / 64], __ATOMIC_RELAXED)) & rs_pair_bits(bit))
        return false;
    rs_blacken(own, bit / 64, rs_pair_bits(bit));
    return true;
}

/* Makes the targets of the worker's first references found grey. */
void rs_mark_found(rs_worker *worker, size_t count);

/* Makes one object grey. Its zone must be in use. */
void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label);

/* No object could be read at a black position: it is none, or the collector cut a survey's read short. */
void rs_mark_reject(rs_worker *worker, uint64_t position);
