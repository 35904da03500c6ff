/* How workers change the marks and cards that heap_map.h describes, all at the same time. */
#pragma once

#include "mark/worker.h"

/* The mark is set before the card is read, and a card is cleaned before its marks are read, all in one
 * order: so whoever skips a dirty card leaves the mark to a worker that is yet to look. Likewise for bins. */
static inline void rs_dirty_card(rs_worker *worker, rs_heap_map *map, uint64_t position) {
    uint8_t *card = &map->cards[position >> map->bit_shift >> RS_CARD_SHIFT];
    if (!__atomic_load_n(card, __ATOMIC_SEQ_CST)) {
        __atomic_store_n(card, 1, __ATOMIC_SEQ_CST);
        rs_worker_queue_bin(worker, position >> map->bin_shift);
    }
}

static inline void rs_make_grey(rs_worker *worker, rs_heap_map *map, uint64_t position) {
    uint64_t bit = position >> map->bit_shift;
    __atomic_fetch_or(&map->marks[bit / 64], UINT64_C(1) << bit % 64, __ATOMIC_SEQ_CST);
    rs_dirty_card(worker, map, position);
}

/* Acquiring, for the label that was stored before the mark. */
static inline uint64_t rs_pair_at(const rs_heap_map *map, uint64_t position) {
    uint64_t bit = position >> map->bit_shift;
    return __atomic_load_n(&map->marks[bit / 64], __ATOMIC_ACQUIRE) >> (bit & 62) & 3;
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
            positions[count++] = (card + (size_t)__builtin_ctzl(dirty) / 8)
                                 << RS_CARD_SHIFT << map->bit_shift;
    }
    return count;
}
