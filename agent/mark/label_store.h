/* A label for each marked object, in a few bits. Collectors copy a structure together, so the objects of one
 * card have few labels between them: the card has a palette, and each of its 256 pairs of marks an index into
 * that, as narrow as will do. A card with one label needs neither.
 *
 * A card's word says which, and is also the lock for its labels and marks. Reading takes no lock. */
#pragma once

#include "arch/spin.h"
#include "mark/arena.h"
#include "os/workers.h"

#include <stdbool.h>
#include <stdint.h>

enum { RS_CARD_PAIRS = 256, RS_PALETTE_LEVELS = 4, RS_LABEL_BITS = 20 };

/* From the low end: the lock, the level, the labels in the palette, then the one label or the chunk's
 * address. A chunk of level n has indices of 2^n bits, then its palette. */
enum { RS_CARD_LOCKED = 1, RS_LEVEL_SHIFT = 1, RS_USED_SHIFT = 3, RS_CHUNK_SHIFT = 16 };

/* Each worker's supply of chunks. A zeroed one is empty. */
typedef struct rs_chunk_supply {
    char *next, *end;
    uint32_t *spare[RS_PALETTE_LEVELS]; /* lists of chunks that cards have outgrown */
    bool exhausted;                     /* a label was left out for want of memory */
} rs_chunk_supply;

static inline unsigned rs_card_level(uint64_t word) {
    return word >> RS_LEVEL_SHIFT & 3;
}

static inline uint32_t rs_palette_used(uint64_t word) {
    return word >> RS_USED_SHIFT & 511;
}

static inline uint32_t *rs_card_indices(uint64_t word) {
    return (uint32_t *)(word >> RS_CHUNK_SHIFT);
}

static inline uint32_t *rs_card_palette(uint64_t word) {
    return rs_card_indices(word) + (RS_CARD_PAIRS / 32 << rs_card_level(word));
}

static inline void rs_label_prefetch(const uint64_t *card, uint32_t pair) {
    uint64_t word = __atomic_load_n(card, __ATOMIC_RELAXED);
    if (rs_card_level(word)) {
        __builtin_prefetch(&rs_card_indices(word)[(pair << rs_card_level(word)) / 32]);
        __builtin_prefetch(rs_card_palette(word));
    }
}

/* With the card locked, or else see rs_label_read. */
static inline uint32_t rs_label_in(uint64_t word, uint32_t pair) {
    unsigned level = rs_card_level(word);
    if (!level)
        return (uint32_t)(word >> RS_CHUNK_SHIFT);
    uint32_t bit = pair << level;
    uint32_t index = __atomic_load_n(&rs_card_indices(word)[bit / 32], __ATOMIC_ACQUIRE) >> bit % 32;
    return __atomic_load_n(&rs_card_palette(word)[index & ((1U << (1U << level)) - 1)], __ATOMIC_ACQUIRE);
}

/* A label that a marked object has or once had; false if the card is being changed. The acquiring loads pair
 * with the writer's releasing stores, so a chunk that was used again meanwhile shows in the card's word. */
static inline bool rs_label_read(const uint64_t *card, uint32_t pair, uint32_t *label) {
    uint64_t word = __atomic_load_n(card, __ATOMIC_ACQUIRE);
    *label = rs_label_in(word, pair);
    return !(word & RS_CARD_LOCKED) && word == __atomic_load_n(card, __ATOMIC_RELAXED);
}

/* Returns the card's word, which the holder changes as it goes and hands to unlock. */
static inline uint64_t rs_card_lock(uint64_t *card, bool shared) {
    enum { SPINS = 64 };
    uint64_t word = __atomic_load_n(card, __ATOMIC_RELAXED);
    for (unsigned spins = 1; shared; spins++) {
        word &= ~(uint64_t)RS_CARD_LOCKED;
        if (__atomic_compare_exchange_n(card, &word, word | RS_CARD_LOCKED, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            break;
        if (spins % SPINS == 0)
            rs_yield();
        rs_spin_pause();
    }
    return word;
}

static inline void rs_card_unlock(uint64_t *card, uint64_t word) {
    __atomic_store_n(card, word, __ATOMIC_RELEASE);
}

static inline void rs_index_write(uint64_t word, uint32_t pair, uint32_t index) {
    unsigned level = rs_card_level(word);
    uint32_t bit = pair << level;
    uint32_t *indices = &rs_card_indices(word)[bit / 32];
    uint32_t others = __atomic_load_n(indices, __ATOMIC_RELAXED) & ~(((1U << (1U << level)) - 1) << bit % 32);
    __atomic_store_n(indices, others | index << bit % 32, __ATOMIC_RELEASE);
}

uint64_t rs_label_write_new(uint64_t word, uint32_t pair, uint32_t label, rs_chunk_supply *supply,
                            rs_arena *arena);

/* With the card locked. Returns the card's new word. */
static inline uint64_t rs_label_write(uint64_t word, uint32_t pair, uint32_t label, rs_chunk_supply *supply,
                                      rs_arena *arena) {
    if (word == ((uint64_t)label << RS_CHUNK_SHIFT | 1 << RS_USED_SHIFT))
        return word;
    for (uint32_t i = 0, used = rs_card_level(word) ? rs_palette_used(word) : 0; i < used; i++) {
        if (rs_card_palette(word)[i] == label) {
            rs_index_write(word, pair, i);
            return word;
        }
    }
    return rs_label_write_new(word, pair, label, supply, arena);
}
