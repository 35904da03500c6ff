/* How workers read and change the marks and cards that heap_map.h describes, all at the same time. */
#pragma once

#include "mark/objects.h"

/* Within its card. */
static inline uint32_t rs_pair_of(uint64_t bit) {
    return bit / 2 % RS_CARD_PAIRS;
}

/* The position of the lowest bit that is set in one of a bitmap's words. */
static inline uint64_t rs_lowest_position(const rs_heap_map *map, size_t word, uint64_t bits) {
    return (word * 64 + (uint64_t)__builtin_ctzl(bits)) << map->bit_shift;
}

/* Grey or black. Acquiring, for the label that was stored before the mark. */
static inline bool rs_is_marked(const rs_heap_map *map, uint64_t position) {
    uint64_t bit = rs_bit_of(map, position);
    return __atomic_load_n(&map->marks[bit / 64], __ATOMIC_ACQUIRE) & rs_pair_bits(bit);
}

/* The label of a marked object; 0 in a pass without labels. */
static inline uint32_t rs_label_of(const rs_mark *mark, uint64_t position) {
    if (mark->pass == RS_PASS_PLAIN)
        return 0;
    uint64_t bit = rs_bit_of(&mark->map, position);
    uint64_t *card = &mark->map.card_labels[bit >> RS_CARD_BITS_SHIFT];
    uint64_t word = rs_card_lock(card, mark->plan.workers > 1);
    uint32_t label = rs_label_in(word, rs_pair_of(bit));
    rs_card_unlock(card, word);
    return label;
}

/* The mark is set before the card is read, and a card is cleaned before its marks are read, all in one
 * order: so whoever skips a dirty card leaves the mark to a worker that is yet to look. Likewise for bins. */
static inline void rs_dirty_card(rs_worker *worker, const rs_heap_map *map, uint64_t position) {
    uint8_t *card = &map->cards[position >> rs_card_shift(map)];
    if (!__atomic_load_n(card, __ATOMIC_SEQ_CST)) {
        __atomic_store_n(card, 1, __ATOMIC_SEQ_CST);
        rs_worker_queue_bin(worker, position >> map->bin_shift);
    }
}

/* Cleans the dirty cards of a bin that the worker has just taken, and lists their positions. */
static inline size_t rs_take_cards(rs_heap_map *map, size_t bin, uint64_t *positions) {
    size_t count = 0;
    size_t first = bin * rs_bin_cards(map);
    for (size_t card = first; card < first + rs_bin_cards(map); card += sizeof(uint64_t)) {
        uint64_t *eight = (uint64_t *)&map->cards[card];
        uint64_t dirty =
            __atomic_load_n(eight, __ATOMIC_SEQ_CST) ? __atomic_exchange_n(eight, 0, __ATOMIC_SEQ_CST) : 0;
        for (; dirty; dirty &= dirty - 1)
            positions[count++] = (card + (size_t)__builtin_ctzl(dirty) / 8) << rs_card_shift(map);
    }
    return count;
}
