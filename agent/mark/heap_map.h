/* The marker's map of the heap: which memory is in use, which region it belongs to, and what is marked.
 * A position is an address less the heap's base.
 *
 * Marks come in pairs of bits, one pair for each 16 bytes: one object starts there, or see annex.h. An object
 * is grey (found, not scanned) while only the bit of its own position is set, and black once both are. So the
 * marks are the work list as well: it cannot overflow, and it is worked off in address order. A card says
 * that its 512 bits may hold grey ones, and a bin is the run of cards that one packet stands for. */
#pragma once

#include "mark/description.h"
#include "snapshot/common.h"

enum { RS_BIT_SHIFT = 3, RS_PAIR_BYTES = 16, RS_CARD_BYTES_SHIFT = 12, RS_CARD_WORDS = 8 };
enum { RS_MAX_BIN_SHIFT = 20, RS_MAX_BIN_CARDS = 1 << (RS_MAX_BIN_SHIFT - RS_CARD_BYTES_SHIFT) };
/* The spaces of every collector begin at multiples of this unit. */
enum { RS_UNIT_SHIFT = 16, RS_UNIT = 1 << RS_UNIT_SHIFT };

#define RS_EVEN_BITS UINT64_C(0x5555555555555555)

/* Both bits of each pair that is grey. */
static inline uint64_t rs_grey_pairs(uint64_t marks) {
    return ((marks ^ marks >> 1) & RS_EVEN_BITS) * 3;
}

/* One worker at a time scans a bin's objects. Any other may make them grey, and then queues the bin or leaves
 * word for that worker. */
typedef enum rs_bin_state { RS_BIN_IDLE, RS_BIN_QUEUED, RS_BIN_OWNED, RS_BIN_OWNED_AND_DIRTY } rs_bin_state;

typedef struct rs_bin {
    uint8_t state;        /* rs_bin_state */
    bool humongous_start; /* a humongous object starts at its first byte */
    uint32_t class_id;    /* of that object, once it is scanned */
    uint64_t object_bytes;
} rs_bin;

/* The marks and labels of the first objects in a card's split pairs. A pair that is 0 here is not split. */
typedef struct rs_annex {
    uint64_t marks[RS_CARD_WORDS];
    uint64_t labels; /* as a card's word */
} rs_annex;

enum { RS_ANNEXED_GREY = 1, RS_ANNEXED_WHITE, RS_ANNEXED_BLACK };

static inline uint64_t rs_annexed_grey(uint64_t marks) {
    return marks & ~marks >> 1 & RS_EVEN_BITS;
}

typedef struct rs_heap_map {
    const rs_heap_description *heap;
    uintptr_t base;
    uint64_t span;
    unsigned bin_shift;
    uint16_t *regions; /* by bin: 1 + its region, or 0 if nothing in it is in use */
    rs_bin *bins;
    uint32_t *filled; /* by unit: the bytes in use, from its start */
    uint64_t *marks;  /* marks, cards and states are shared: use __atomic built-ins */
    uint8_t *cards;
    uint64_t *card_labels; /* by card: see label_store.h */
    rs_annex **annexes;    /* by card; NULL unless two objects can start in one pair */
    bool *young;           /* by 1 + region: part of it is likely to move at the next collection */
    uint32_t *used_bins;
    size_t used_bin_count;
    uint64_t used_bytes;
    size_t reserved_bytes; /* of the one reservation, which begins at reserved */
    void *reserved;
} rs_heap_map;

/* The memory that the marks of this much heap take, and the most that annexes can add. */
uint64_t rs_heap_map_cost(uint64_t used_bytes);
uint64_t rs_most_annex_bytes(const rs_layout *layout, uint64_t used_bytes);

bool rs_heap_map_open(rs_heap_map *map, const rs_heap_description *heap);
void rs_heap_map_close(rs_heap_map *map);

/* Takes the use of memory from the collector as it is now. The marks stay. */
void rs_heap_map_update(rs_heap_map *map);
/* Faults in the marks of what is in use, so that a pause does not have to. */
void rs_heap_map_prepare(rs_heap_map *map, bool with_labels);

bool rs_heap_map_holds_large(const rs_heap_map *map, uint64_t position, uint64_t bytes);

/* Whether all of a range is in use. The position is within the span. */
static inline bool rs_heap_map_holds(const rs_heap_map *map, uint64_t position, uint64_t bytes) {
    return position % RS_UNIT + bytes <= map->filled[position >> RS_UNIT_SHIFT] ||
           rs_heap_map_holds_large(map, position, bytes);
}

static inline uint64_t rs_bin_end(const rs_heap_map *map, uint64_t position) {
    return ((position >> map->bin_shift) + 1) << map->bin_shift;
}

static inline size_t rs_bin_cards(const rs_heap_map *map) {
    return (size_t)1 << (map->bin_shift - RS_CARD_BYTES_SHIFT);
}

/* With no worker at work: forgets a bin's marks and labels. Returns whether an object was still grey. */
bool rs_heap_map_clear_bin(rs_heap_map *map, size_t bin);
/* For a bin whose packet is thrown away. */
void rs_heap_map_unqueue_bin(rs_heap_map *map, size_t bin);
