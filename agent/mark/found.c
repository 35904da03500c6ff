#include "mark/found.h"

RS_HOT void mark_labelled(rs_worker *worker, bool sets, size_t count) {
    const rs_heap_map map = worker->mark->map;
    for (size_t i = 0; i < count; i++)
        rs_reach_labelled(worker, &map, sets, worker->found[i] & RS_POSITION_MASK,
                          (uint32_t)(worker->found[i] >> RS_LABEL_SHIFT), false);
}

static void make_grey(rs_worker *worker, rs_heap_map *map, uint64_t position) {
    if (map->annexes) {
        rs_make_grey_or_split(worker, position);
        return;
    }
    __atomic_fetch_or(rs_marks_at(map, position), rs_own_bit(position), __ATOMIC_SEQ_CST);
    rs_dirty_card(worker, map, position);
}

static void mark_plain(rs_worker *worker, size_t count) {
    rs_heap_map map = worker->mark->map;
    uint64_t *fresh = worker->found;
    size_t fresh_count = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        uint64_t position = worker->found[i];
        fresh[fresh_count] = position;
        fresh_count += !rs_is_marked(&map, position);
    }
    if (worker->mark->plan.workers > 1) {
        for (size_t i = 0; i < fresh_count; i++)
            __builtin_prefetch(rs_marks_at(&map, fresh[i]), 1);
    }
    for (size_t i = 0; i < fresh_count; i++)
        make_grey(worker, &map, fresh[i]);
}

void rs_mark_found(rs_worker *worker, size_t count) {
    if (worker->mark->pass == RS_PASS_PLAIN)
        mark_plain(worker, count);
    else if (worker->mark->pass == RS_PASS_PATHS)
        mark_labelled(worker, false, count);
    else
        mark_labelled(worker, true, count);
    worker->found_count -= count;
    memmove(worker->found, worker->found + count, worker->found_count * sizeof *worker->found);
}

void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label) {
    rs_mark *mark = worker->mark;
    if (mark->pass != RS_PASS_PLAIN)
        rs_reach_labelled(worker, &mark->map, mark->pass == RS_PASS_SETS, position, label, false);
    else if (!rs_is_marked(&mark->map, position))
        make_grey(worker, &mark->map, position);
}

/* Splits the shared ones among the grey pairs of a word of marks that begins at a position. Returns the word
 * without what has moved to the annex. */
static uint64_t split_grey_pairs(rs_worker *worker, uint64_t start, uint64_t marks, uint64_t card_word) {
    const rs_mark *mark = worker->mark;
    for (uint64_t grey = marks & rs_grey_pairs(marks); grey; grey &= grey - 1) {
        uint64_t position = start + ((uint64_t)__builtin_ctzl(grey) << RS_BIT_SHIFT);
        if (rs_shares_pair(worker, &mark->map, mark->cache, position)) {
            rs_split_pair(worker, position, card_word);
            marks &= ~(rs_own_bit(position) & RS_EVEN_BITS);
        }
    }
    return marks;
}

void rs_claim_labelled_card(rs_worker *worker, uint64_t start) {
    const rs_heap_map *map = &worker->mark->map;
    bool careful = worker->mark->cache;
    uint64_t *card = rs_card_of(map, start);
    uint64_t *marks = rs_marks_at(map, start);
    uint64_t word = rs_card_lock(card, worker->mark->plan.workers > 1);
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t state = __atomic_load_n(&marks[i], __ATOMIC_RELAXED);
        uint64_t first = start + (i * 64 << RS_BIT_SHIFT);
        if (map->annexes)
            state = split_grey_pairs(worker, first, state, word);
        uint64_t pairs = rs_grey_pairs(state);
        __atomic_store_n(&marks[i], state | pairs, __ATOMIC_RELEASE);
        for (uint64_t grey = state & pairs; grey; grey &= grey - 1) {
            uint64_t position = first + ((uint64_t)__builtin_ctzl(grey) << RS_BIT_SHIFT);
            rs_make_ready(worker, map, careful,
                          position | (uint64_t)rs_label_in(word, rs_pair_of(position)) << RS_LABEL_SHIFT);
        }
    }
    rs_card_unlock(card, word);
}

/* A survey may have put the object down as counted with the label that it had when it turned black. */
static void forget_relabelling(rs_worker *worker, uint64_t position) {
    rs_edges *edges = &worker->relabelled;
    for (size_t i = edges->count; i--;) {
        if (edges->list[i].position == position) {
            edges->list[i] = edges->list[--edges->count];
            return;
        }
    }
}

static void reset_labelled(const rs_heap_map *map, uint64_t position, bool grey) {
    uint64_t word = rs_card_lock(rs_card_of(map, position), true);
    __atomic_fetch_and(rs_marks_at(map, position),
                       ~rs_pair_bits(position) | (grey ? rs_own_bit(position) : 0), __ATOMIC_SEQ_CST);
    rs_card_unlock(rs_card_of(map, position), word);
}

void rs_mark_reject(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    rs_heap_map *map = &mark->map;
    rs_annex *annex = rs_annex_of(map, position);
    bool again = mark->cache && mark->cache->interrupted;
    if (again && ~rs_load_marks(map, position) & rs_pair_bits(position))
        forget_relabelling(worker, position);
    rs_worker_forget_black(worker, position);
    if (annex)
        rs_reset_annexed(annex, position, again);
    else if (mark->pass != RS_PASS_PLAIN)
        reset_labelled(map, position, again);
    else if (again)
        make_grey(worker, map, position);
    else
        __atomic_fetch_and(rs_marks_at(map, position), ~rs_own_bit(position), __ATOMIC_SEQ_CST);
    if (again)
        rs_dirty_card(worker, map, position);
    else
        rs_worker_invalid(worker);
}
