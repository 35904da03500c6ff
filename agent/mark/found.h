/* Marks the objects that references lead to. Without labels that is one atomic operation on the marks, or
 * none in the worker's own bin; with them it happens under the card's lock, and an object whose label changes
 * turns grey again. */
#pragma once

#include "mark/annex.h"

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
    return &map->card_labels[position >> RS_CARD_BYTES_SHIFT];
}

/* Where an object's marks and label are: in its card, or in the annex. */
typedef struct rs_place {
    uint64_t *marks;
    uint64_t *card;
    uint64_t marked; /* as rs_marked_bits */
} rs_place;

/* Whether a reference to a marked object changes nothing. In the first pass, the path that had reached it
 * tells the fields that share their data. */
RS_HOT bool rs_is_repeat(rs_worker *worker, rs_place place, bool sets, uint64_t position, uint32_t label) {
    uint32_t known = 0;
    /* A set only shrinks, so even an old one shows that there is nothing to do. */
    if (sets)
        return rs_label_read(place.card, rs_pair_of(position), &known) &&
               rs_worker_meet(worker, known, label) == known;
    uint64_t count = ++worker->paths[label].repeats;
    int weight = 63 - __builtin_clzl(count >> RS_SAMPLE_BITS | 1);
    if (!(count & ((UINT64_C(1) << weight) - 1)) && rs_label_read(place.card, rs_pair_of(position), &known) &&
        known / 2 != label / 2)
        rs_worker_note(worker, &worker->repeats,
                       (rs_edge){.position = known, .label = label, .rank = (uint16_t)weight});
    return true;
}

/* With the card locked: gives an object its first label, or a smaller set. Returns whether it did. */
RS_HOT bool rs_take_label(rs_worker *worker, rs_place place, uint64_t *word, bool sets, uint64_t position,
                          uint32_t label) {
    rs_mark *mark = worker->mark;
    uint64_t state = __atomic_load_n(place.marks, __ATOMIC_RELAXED);
    if (state & place.marked) {
        uint32_t known = sets ? rs_label_in(*word, rs_pair_of(position)) : 0;
        if (!sets || (label = rs_worker_meet(worker, known, label)) == known)
            return false;
        if (!(~state & rs_pair_bits(position)))
            rs_worker_note(worker, &worker->relabelled, (rs_edge){.position = position, .label = known});
    }
    if (!rs_label_write(word, rs_pair_of(position), label, &worker->chunks, &mark->labels.chunks))
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
    return true;
}

/* Returns whether the object is now the caller's to scan, which it can be only if that is wanted. */
RS_HOT bool rs_reach_labelled(rs_worker *worker, const rs_heap_map *map, bool sets, uint64_t position,
                              uint32_t label, bool wanted) {
    rs_mark *mark = worker->mark;
    const rs_place place = {rs_marks_at(map, position), rs_card_of(map, position),
                            rs_marked_bits(map, position)};
    uint64_t both = rs_pair_bits(position);
    bool marked = __atomic_load_n(place.marks, __ATOMIC_ACQUIRE) & place.marked;
    rs_annex *annex = rs_annex_of(map, position);
    bool changed = false;
    if (!annex) {
        if (marked && rs_is_repeat(worker, place, sets, position, label))
            return false;
        bool shared = map->annexes && wanted && !marked && rs_shares_pair(worker, map, mark->cache, position);
        uint64_t word = rs_card_lock(place.card, mark->plan.workers > 1);
        if (map->annexes &&
            (shared || (__atomic_load_n(place.marks, __ATOMIC_RELAXED) & both) == (both ^ place.marked)))
            rs_split_pair(worker, position, word);
        annex = rs_annex_of(map, position);
        uint64_t state = __atomic_load_n(place.marks, __ATOMIC_RELAXED);
        wanted &= !marked && !(state & place.marked);
        changed = !annex && rs_take_label(worker, place, &word, sets, position, label);
        if (changed)
            __atomic_store_n(place.marks, (state & ~both) | (wanted ? both : rs_own_bit(position)),
                             __ATOMIC_RELEASE);
        rs_card_unlock(place.card, word);
    }
    if (annex)
        rs_reach_annexed(worker, annex, position, label);
    if (changed && !wanted)
        rs_dirty_card(worker, &mark->map, position);
    return changed && wanted;
}

/* Without labels: notes marks in a word of the worker's bin as black. */
RS_HOT void rs_blacken(rs_own_bin *own, size_t word, uint64_t bits) {
    uint64_t before = own->black[word];
    own->words[own->word_count] = (uint16_t)word;
    own->word_count += !before;
    own->black[word] = before | bits;
}

/* Without labels: claims an object of the worker's bin, unless it is marked. marks are those of that bin. */
RS_HOT bool rs_claim(rs_worker *worker, const rs_heap_map *map, bool annexes, const uint64_t *marks,
                     uint64_t offset) {
    size_t word = offset >> RS_BIT_SHIFT >> 6;
    uint64_t bits = annexes ? rs_own_bit(offset) : rs_pair_bits(offset);
    if (!((worker->own.black[word] | __atomic_load_n(&marks[word], __ATOMIC_RELAXED)) & bits)) {
        rs_blacken(&worker->own, word, bits);
        return true;
    }
    if (annexes && rs_annex_of(map, worker->own.start + offset))
        rs_make_grey_or_split(worker, worker->own.start + offset);
    return false;
}

/* Makes the targets of the worker's first references found grey. */
void rs_mark_found(rs_worker *worker, size_t count);

/* Makes one object grey. Its region must be in use. */
void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label);

/* With labels: makes the grey objects of the card at a position black, and ready. */
void rs_claim_labelled_card(rs_worker *worker, uint64_t start);

/* No object could be read at a black position: it is none, or the collector cut a survey's read short. */
void rs_mark_reject(rs_worker *worker, uint64_t position);
