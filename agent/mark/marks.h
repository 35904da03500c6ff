/* How workers read and change the marks and cards that heap_map.h describes, all at the same time. */
#pragma once

#include "mark/objects.h"

static inline uint64_t *rs_marks_at(const rs_heap_map *map, uint64_t position) {
    return &map->marks[position >> RS_BIT_SHIFT >> 6];
}

/* These two are within that word. */
static inline uint64_t rs_own_bit(uint64_t position) {
    return UINT64_C(1) << (position >> RS_BIT_SHIFT) % 64;
}

static inline uint64_t rs_pair_bits(uint64_t position) {
    return UINT64_C(3) << (position >> RS_BIT_SHIFT & 62);
}

/* Within its card. */
static inline uint32_t rs_pair_of(uint64_t position) {
    return position / RS_PAIR_BYTES % RS_CARD_PAIRS;
}

/* The map has annexes. In one order with the cards, like the marks. */
static inline rs_annex *rs_card_annex(const rs_heap_map *map, uint64_t position) {
    return __atomic_load_n(&map->annexes[position >> RS_CARD_BYTES_SHIFT], __ATOMIC_SEQ_CST);
}

static inline uint64_t *rs_annex_marks(rs_annex *annex, uint64_t position) {
    return &annex->marks[(position >> RS_BIT_SHIFT >> 6) % RS_CARD_WORDS];
}

/* The annex that has an object's marks, or NULL. Ask after an acquiring load of its pair: that is split
 * before it turns black. */
static inline rs_annex *rs_annex_of(const rs_heap_map *map, uint64_t position) {
    rs_annex *annex = map->annexes ? rs_card_annex(map, position) : NULL;
    return __builtin_expect(annex != NULL, 0) && position % RS_PAIR_BYTES == 0 &&
                   __atomic_load_n(rs_annex_marks(annex, position), __ATOMIC_ACQUIRE) & rs_pair_bits(position)
               ? annex
               : NULL;
}

/* The bits, any of which says that an object is grey or black. */
static inline uint64_t rs_marked_bits(const rs_heap_map *map, uint64_t position) {
    return map->annexes ? rs_own_bit(position) : rs_pair_bits(position);
}

/* The word that has an object's marks now. Acquiring, for the label that was stored before the mark. */
static inline uint64_t rs_load_marks(const rs_heap_map *map, uint64_t position) {
    uint64_t marks = __atomic_load_n(rs_marks_at(map, position), __ATOMIC_ACQUIRE);
    rs_annex *annex = rs_annex_of(map, position);
    return annex ? __atomic_load_n(rs_annex_marks(annex, position), __ATOMIC_ACQUIRE) : marks;
}

static inline bool rs_is_marked(const rs_heap_map *map, uint64_t position) {
    return rs_load_marks(map, position) & rs_marked_bits(map, position);
}

/* The mark is set before the card is read, and a card is cleaned before its marks are read, all in one
 * order: so whoever skips a dirty card leaves the mark to a worker that is yet to look. Likewise for bins. */
static inline void rs_dirty_card(rs_worker *worker, rs_heap_map *map, uint64_t position) {
    uint8_t *card = &map->cards[position >> RS_CARD_BYTES_SHIFT];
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
            positions[count++] = (card + (size_t)__builtin_ctzl(dirty) / 8) << RS_CARD_BYTES_SHIFT;
    }
    return count;
}
