/* The marker's map of the heap: which memory is in use, which region it belongs to, and what is marked.
 * A position is an address less the heap's base.
 *
 * Marks come in pairs of bits, one pair for each stretch in which at most one object can start. An object is
 * grey (found, not scanned) while only the bit of its own position is set, and black once both are. So the
 * marks are the work list as well: it cannot overflow, and it is worked off in address order. A card says
 * that its 512 bits may hold grey ones, and a bin is the run of cards that one packet stands for. */
#pragma once

#include "mark/description.h"
#include "snapshot/common.h"

enum { RS_CARD_SHIFT = 9, RS_CARD_WORDS = 8, RS_MAX_BIN_SHIFT = 20, RS_MAX_BIN_CARDS = 512 };
/* The spaces of every collector begin at multiples of this unit. */
enum { RS_UNIT_SHIFT = 16, RS_UNIT = 1 << RS_UNIT_SHIFT };

#define RS_EVEN_BITS UINT64_C(0x5555555555555555)

/* One worker at a time scans a bin's objects. Any other may make them grey, and then queues the bin or leaves
 * word for that worker. */
typedef enum rs_bin_state { RS_BIN_IDLE, RS_BIN_QUEUED, RS_BIN_OWNED, RS_BIN_OWNED_AND_DIRTY } rs_bin_state;

typedef struct rs_bin {
    uint8_t state;        /* rs_bin_state */
    bool humongous_start; /* a humongous object starts at its first byte */
    uint32_t class_id;    /* of that object, once it is scanned */
    uint64_t object_bytes;
} rs_bin;

typedef struct rs_heap_map {
    const rs_heap_description *heap;
    uintptr_t base;
    uint64_t span;
    unsigned bin_shift;
    unsigned bit_shift; /* from a position to its bit */
    uint16_t *regions;  /* by bin: 1 + its region, or 0 if nothing in it is in use */
    rs_bin *bins;
    uint32_t *filled; /* by unit: the bytes in use, from its start */
    uint64_t *marks;  /* marks, cards and states are shared: use __atomic built-ins */
    uint8_t *cards;
    uint64_t *card_labels; /* by card: see label_store.h */
    bool *young;           /* by 1 + region: part of it is likely to move at the next collection */
    uint32_t *used_bins;
    size_t used_bin_count;
    uint64_t used_bytes;
    size_t reserved_bytes; /* of the one reservation, which begins at reserved */
    void *reserved;
} rs_heap_map;

/* The memory that the marks of this much heap take. */
uint64_t rs_heap_map_cost(const rs_layout *layout, uint64_t used_bytes);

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
    return (size_t)1 << (map->bin_shift - map->bit_shift - RS_CARD_SHIFT);
}

/* With no worker at work: forgets a bin's marks and labels. Returns whether an object was still grey. */
bool rs_heap_map_clear_bin(rs_heap_map *map, size_t bin);
/* For a bin whose packet is thrown away. */
void rs_heap_map_unqueue_bin(rs_heap_map *map, size_t bin);
