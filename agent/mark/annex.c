#include "mark/annex.h"

#include "mark/found.h"

/* 0 for a class that no header can name, and so has no instances. */
static uint64_t word_of(const rs_layout *layout, uintptr_t klass) {
    uint64_t word = (klass - layout->klass_base) >> layout->klass_shift;
    return word <= (UINT64_MAX >> layout->word_shift & layout->word_mask) ? word : 0;
}

bool rs_annexes_open(rs_mark *mark) {
    const rs_heap_description *heap = mark->heap;
    if (!mark->map.annexes)
        return true;
    rs_arena_open(&mark->annexes, SIZE_MAX);
    for (size_t i = 0; i < heap->class_count; i++) {
        uint64_t word = word_of(&heap->layout, heap->classes[i].klass);
        mark->class_words = word < mark->class_words ? mark->class_words : word + 1;
    }
    mark->class_sizes = rs_reserve(mark->class_words + 1);
    for (size_t i = 0; mark->class_sizes && i < heap->class_count; i++) {
        uint64_t word = word_of(&heap->layout, heap->classes[i].klass);
        uint32_t bytes = word ? rs_classes_least_bytes(&mark->classes, heap->classes[i].klass) : 0;
        if (bytes)
            mark->class_sizes[word] = bytes > sizeof(uint64_t) ? RS_SIZE_MORE : RS_SIZE_ONE_WORD;
    }
    return mark->class_sizes != NULL;
}

void rs_annexes_close(rs_mark *mark) {
    rs_release(mark->class_sizes, mark->class_words + 1);
    rs_arena_clear(&mark->annexes);
}

static rs_annex *take_annex(rs_mark *mark, uint64_t position) {
    rs_annex *annex = rs_card_annex(&mark->map, position);
    if (annex)
        return annex;
    rs_annex *fresh = rs_arena_take(&mark->annexes, sizeof *fresh);
    if (!fresh)
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
    /* Pairs with the load in rs_card_annex. */
    return fresh && __atomic_compare_exchange_n(&mark->map.annexes[position >> RS_CARD_BYTES_SHIFT], &annex,
                                                fresh, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
               ? fresh
               : annex;
}

/* Every change to an annex is made under its lock, with or without labels. The store is in one order with the
 * cards: see marks.h. */
static void set_pair(rs_annex *annex, uint64_t position, uint64_t state) {
    uint64_t *marks = rs_annex_marks(annex, position);
    uint64_t others = __atomic_load_n(marks, __ATOMIC_RELAXED) & ~rs_pair_bits(position);
    __atomic_store_n(marks, others | (state * RS_EVEN_BITS & rs_pair_bits(position)), __ATOMIC_SEQ_CST);
}

void rs_split_pair(rs_worker *worker, uint64_t position, uint64_t card_word) {
    rs_mark *mark = worker->mark;
    uint64_t first = position & -(uint64_t)RS_PAIR_BYTES;
    rs_annex *annex = take_annex(mark, first);
    if (annex && !rs_annex_of(&mark->map, first)) {
        uint64_t word = rs_card_lock(&annex->labels, true);
        if (!rs_annex_of(&mark->map, first))
            set_pair(annex, first, RS_ANNEXED_WHITE);
        rs_card_unlock(&annex->labels, word);
    }
    uint64_t *marks = rs_marks_at(&mark->map, first);
    uint64_t state = __atomic_load_n(marks, __ATOMIC_RELAXED);
    while ((state & rs_pair_bits(first)) == rs_own_bit(first)) {
        if (__atomic_compare_exchange_n(marks, &state, state ^ rs_own_bit(first), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
            if (annex)
                rs_reach_annexed(worker, annex, first, rs_label_in(card_word, rs_pair_of(first)));
            return;
        }
    }
}

void rs_reach_annexed(rs_worker *worker, rs_annex *annex, uint64_t position, uint32_t label) {
    rs_mark *mark = worker->mark;
    const rs_place place = {rs_annex_marks(annex, position), &annex->labels, rs_own_bit(position)};
    bool sets = mark->pass == RS_PASS_SETS;
    if (__atomic_load_n(place.marks, __ATOMIC_ACQUIRE) & place.marked &&
        (mark->pass == RS_PASS_PLAIN || rs_is_repeat(worker, place, sets, position, label)))
        return;
    uint64_t word = rs_card_lock(place.card, true);
    bool changed = rs_take_label(worker, place, &word, sets, position, label);
    if (changed)
        set_pair(annex, position, RS_ANNEXED_GREY);
    rs_card_unlock(place.card, word);
    if (changed)
        rs_dirty_card(worker, &mark->map, position);
}

/* The first half may turn grey just after a split. The owner then moves it, like one that was grey before. */
void rs_make_grey_or_split(rs_worker *worker, uint64_t position) {
    rs_heap_map *map = &worker->mark->map;
    uint64_t *marks = rs_marks_at(map, position);
    while (rs_mark_running(worker->mark)) {
        uint64_t state = __atomic_load_n(marks, __ATOMIC_ACQUIRE);
        rs_annex *annex = rs_annex_of(map, position);
        if (annex) {
            rs_reach_annexed(worker, annex, position, 0);
            return;
        }
        if (state & rs_own_bit(position))
            return;
        if (state & rs_pair_bits(position)) {
            rs_split_pair(worker, position, 0);
        } else if (__atomic_compare_exchange_n(marks, &state, state | rs_own_bit(position), true,
                                               __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
            rs_dirty_card(worker, map, position);
            return;
        }
    }
}

bool rs_settle_claim(rs_worker *worker, uint64_t entry) {
    const rs_mark *mark = worker->mark;
    if (entry >> RS_LABEL_SHIFT || !rs_shares_pair(worker, &mark->map, mark->cache, entry))
        return true;
    rs_split_pair(worker, entry, 0);
    rs_annex *annex = rs_annex_of(&mark->map, entry);
    if (!annex) {
        /* While the second half is grey, nobody takes the pair for the first. */
        rs_make_grey_or_split(worker, entry);
        return true;
    }
    uint64_t word = rs_card_lock(&annex->labels, true);
    bool fresh = ~__atomic_load_n(rs_annex_marks(annex, entry), __ATOMIC_RELAXED) & rs_pair_bits(entry);
    set_pair(annex, entry, RS_ANNEXED_BLACK);
    rs_card_unlock(&annex->labels, word);
    return fresh;
}

void rs_claim_annex(rs_worker *worker, rs_annex *annex, uint64_t start) {
    const rs_mark *mark = worker->mark;
    uint64_t word = rs_card_lock(&annex->labels, true);
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t state = __atomic_load_n(&annex->marks[i], __ATOMIC_SEQ_CST);
        uint64_t grey = rs_annexed_grey(state);
        __atomic_store_n(&annex->marks[i], state | grey << 1, __ATOMIC_RELEASE);
        for (; grey; grey &= grey - 1) {
            uint64_t position = start + ((i * 64 + (uint64_t)__builtin_ctzl(grey)) << RS_BIT_SHIFT);
            uint64_t label = mark->pass == RS_PASS_PLAIN ? 1 : rs_label_in(word, rs_pair_of(position));
            rs_make_ready(worker, &mark->map, mark->cache, position | label << RS_LABEL_SHIFT);
        }
    }
    rs_card_unlock(&annex->labels, word);
}

void rs_reset_annexed(rs_annex *annex, uint64_t position, bool grey) {
    uint64_t word = rs_card_lock(&annex->labels, true);
    set_pair(annex, position, grey ? RS_ANNEXED_GREY : RS_ANNEXED_WHITE);
    rs_card_unlock(&annex->labels, word);
}
