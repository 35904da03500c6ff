#include "mark/label_store.h"

enum { SUPPLY_BYTES = 32 << 10 };

/* The last level's indices could name 256 labels, but few cards have over 64: it has two sizes of palette. */
static const uint32_t palette_sizes[] = {1, 4, 16, 64, RS_CARD_PAIRS};

static size_t chunk_words(unsigned level, uint32_t labels) {
    return (RS_CARD_PAIRS / 32 << level) + labels;
}

static uint64_t card_word(unsigned level, uint32_t used, uint64_t payload) {
    return payload << RS_CHUNK_SHIFT | used << RS_USED_SHIFT | level << RS_LEVEL_SHIFT;
}

/* A late reader may take any index from a chunk that is used again, so the widest one's palette must be
 * within the arena's block. */
static uint32_t *take_chunk(rs_chunk_supply *supply, rs_arena *arena, unsigned level, uint32_t labels) {
    uint32_t *spare = labels < RS_CARD_PAIRS ? supply->spare[level] : NULL;
    if (spare) {
        supply->spare[level] = (uint32_t *)((uintptr_t)spare[0] | (uintptr_t)spare[1] << 32);
        return spare;
    }
    size_t bytes = chunk_words(level, labels) * sizeof(uint32_t);
    if (bytes > (size_t)(supply->end - supply->next)) {
        char *block = rs_arena_take(arena, SUPPLY_BYTES);
        if (!block)
            return NULL;
        supply->next = block;
        supply->end = block + SUPPLY_BYTES - RS_CARD_PAIRS * sizeof(uint32_t);
    }
    supply->next += bytes;
    return (uint32_t *)(supply->next - bytes);
}

static void give_back(rs_chunk_supply *supply, unsigned level, uint32_t *chunk) {
    __atomic_store_n(&chunk[0], (uint32_t)(uintptr_t)supply->spare[level], __ATOMIC_RELEASE);
    __atomic_store_n(&chunk[1], (uint32_t)((uintptr_t)supply->spare[level] >> 32), __ATOMIC_RELEASE);
    supply->spare[level] = chunk;
}

/* Doubles the width of each index in half a word. */
static uint32_t widen(uint32_t half, unsigned level) {
    half = (half | half << 8) & 0x00ff00ff;
    half = (half | half << 4) & 0x0f0f0f0f;
    return level == 1 ? (half | half << 2) & 0x33333333 : half;
}

static bool enlarge(uint64_t *word, rs_chunk_supply *supply, rs_arena *arena) {
    unsigned level = rs_card_level(*word);
    uint32_t used = rs_palette_used(*word);
    unsigned next = level + (level < RS_PALETTE_LEVELS - 1);
    uint32_t *chunk = take_chunk(supply, arena, next, palette_sizes[level + 1]);
    if (!chunk)
        return false;
    uint64_t larger = card_word(next, used, (uintptr_t)chunk);
    const uint32_t *old = rs_card_indices(*word);
    for (size_t i = 0; i < chunk_words(next, 0); i++) {
        uint32_t indices = 0;
        if (level)
            indices = next == level ? old[i] : widen(old[i / 2] >> i % 2 * 16 & UINT16_MAX, level);
        __atomic_store_n(&chunk[i], indices, __ATOMIC_RELEASE);
    }
    for (uint32_t i = 0; i < used; i++)
        __atomic_store_n(&rs_card_palette(larger)[i],
                         level ? rs_card_palette(*word)[i] : (uint32_t)(*word >> RS_CHUNK_SHIFT),
                         __ATOMIC_RELEASE);
    if (level)
        give_back(supply, level, rs_card_indices(*word));
    *word = larger;
    return true;
}

/* Labels that were replaced stay in a palette. When the largest is full, the other pairs leave one unused. */
static uint32_t unused_index(uint64_t word, uint32_t pair) {
    bool taken[RS_CARD_PAIRS] = {false};
    for (uint32_t i = 0; i < RS_CARD_PAIRS; i++)
        taken[rs_card_indices(word)[i / 4] >> i % 4 * 8 & UINT8_MAX] |= i != pair;
    uint32_t index = 0;
    while (taken[index])
        index++;
    return index;
}

uint64_t rs_label_write_new(uint64_t word, uint32_t pair, uint32_t label, rs_chunk_supply *supply,
                            rs_arena *arena) {
    uint32_t index = rs_palette_used(word);
    if (!index)
        return card_word(0, 1, label);
    if (index == RS_CARD_PAIRS) {
        index = unused_index(word, pair);
    } else if (index == palette_sizes[rs_card_level(word)] && !enlarge(&word, supply, arena)) {
        supply->exhausted = true;
        return word;
    } else {
        word += 1 << RS_USED_SHIFT;
    }
    __atomic_store_n(&rs_card_palette(word)[index], label, __ATOMIC_RELEASE);
    rs_index_write(word, pair, index);
    return word;
}
