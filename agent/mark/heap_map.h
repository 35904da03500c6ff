/* The marker's map of the heap: which memory is in use, which zone it belongs to, and what is marked.
 * A position is an address less the heap's base.
 *
 * Marks come in pairs of bits, one pair for each stretch in which one object can start: 16 bytes, or 8 with
 * compact headers. An object is grey (found, not scanned) while only the bit of its own position is set, and
 * black once both are. So the marks are the work list as well: it cannot overflow, and it is worked off in
 * address order. A card says that its 512 bits may hold grey ones, and a bin is the run of cards that one
 * packet stands for.
 *
 * A zone is what the collector moves as a whole: one of its regions or pages. Sums are kept by zone, so that
 * they can be dropped with its marks. Zones count from 1; zone 0 is all that is not in use. */
#pragma once

#include "mark/description.h"
#include "mark/index.h"
#include "snapshot/common.h"

#include <stdatomic.h>

enum { RS_CARD_BITS_SHIFT = 9, RS_CARD_WORDS = 8, RS_LEAST_BIT_SHIFT = 2 };
enum { RS_MAX_BIN_SHIFT = 20 };
enum { RS_MAX_BIN_CARDS = 1 << (RS_MAX_BIN_SHIFT - RS_CARD_BITS_SHIFT - RS_LEAST_BIT_SHIFT) };
/* The spaces of every collector begin at multiples of this. */
enum { RS_BLOCK_SHIFT = 16, RS_BLOCK = 1 << RS_BLOCK_SHIFT };

#define RS_EVEN_BITS UINT64_C(0x5555555555555555)

/* Both bits of each pair that is grey. */
static inline uint64_t rs_grey_pairs(uint64_t marks) {
    return ((marks ^ marks >> 1) & RS_EVEN_BITS) * 3;
}

/* One worker at a time scans a bin's objects. Any other may make them grey, and then queues the bin or leaves
 * word for that worker. */
typedef enum rs_bin_state { RS_BIN_IDLE, RS_BIN_QUEUED, RS_BIN_OWNED, RS_BIN_OWNED_AND_DIRTY } rs_bin_state;

/* The bitmaps of a bin. Each is taken from the account when it is first written. */
typedef enum rs_bitmap { RS_MARKS = 1, RS_POSTPONED = 2 } rs_bitmap;

typedef struct rs_bin {
    uint8_t state;                   /* rs_bin_state */
    _Atomic uint8_t paid, written;   /* rs_bitmap: ever, and since it was cleared */
    _Atomic uint8_t postponed_ranks; /* see postponed.h */
    bool humongous_start;            /* a humongous object starts at its first byte */
    uint32_t epoch;                  /* in which its marks hold */
    uint32_t class_id;               /* of that object, once it is scanned */
    uint64_t object_bytes;
} rs_bin;

typedef struct rs_zone {
    uint16_t region;
    uint16_t next;                /* of those in use in that region; 0 for none */
    bool listed;                  /* it is in use */
    bool young;                   /* part of it is likely to move at the next collection */
    _Atomic uint32_t finalizable; /* objects that its final references have queued */

    /* For a survey: */
    _Atomic bool remembered;   /* some of its slots are in the remembered set */
    _Atomic bool unremembered; /* it may refer to young zones by slots that are not in the remembered set */
    _Atomic bool class_roots;  /* the roots of classes lead into it */
    _Atomic bool stale;        /* it refers to what has moved, and its objects are to be read again */
    bool moved;                /* in the pause that is being caught up with */
    uint16_t next_moved;       /* in a list of those */
} rs_zone;

typedef struct rs_heap_map {
    const rs_heap_description *heap;
    uintptr_t base;
    uint64_t span;
    unsigned bit_shift; /* from a position to its bit */
    unsigned bin_shift;
    uint16_t *bin_zones;
    rs_bin *bins;
    uint32_t *filled; /* by block: the bytes in use, from its start */
    uint64_t *marks;  /* bitmaps, cards and states are shared: use __atomic built-ins */
    uint64_t *postponed;
    uint8_t *cards;
    uint64_t *card_labels; /* by card: see label_store.h */
    uint32_t *used_bins;
    size_t used_bin_count;
    uint64_t used_bytes;

    rs_zone *zones;
    uint32_t zone_count, zone_limit; /* with zone 0 */
    uint16_t *first_zones;           /* by region */
    bool zones_are_regions;          /* the collector's own are too many */
    rs_index zone_numbers;

    size_t most_bins; /* that have been in use at once, and are paid for */
    _Atomic uint64_t paid_bytes;
    size_t reserved_bytes; /* of the one reservation, which begins at reserved */
    void *reserved;
} rs_heap_map;

/* The memory that the marks of this much heap take. */
uint64_t rs_heap_map_cost(const rs_layout *layout, uint64_t used_bytes);

bool rs_heap_map_open(rs_heap_map *map, const rs_heap_description *heap);
void rs_heap_map_close(rs_heap_map *map);

/* These three return false if memory has run out. */

/* Takes the use of memory from the collector as it is now. The marks stay. */
bool rs_heap_map_update(rs_heap_map *map);
/* Faults in the marks of what is in use, so that a pause does not have to. */
bool rs_heap_map_prepare(rs_heap_map *map, bool with_labels);
/* Any worker says so when it first writes one of a bin's bitmaps. */
bool rs_heap_map_write(rs_heap_map *map, size_t bin, rs_bitmap bitmap);

bool rs_heap_map_holds_large(const rs_heap_map *map, uint64_t position, uint64_t bytes);

/* Whether all of a range is in use. The position is within the span. */
static inline bool rs_heap_map_holds(const rs_heap_map *map, uint64_t position, uint64_t bytes) {
    return position % RS_BLOCK + bytes <= map->filled[position >> RS_BLOCK_SHIFT] ||
           rs_heap_map_holds_large(map, position, bytes);
}

static inline uint32_t rs_zone_at(const rs_heap_map *map, uint64_t position) {
    return map->bin_zones[position >> map->bin_shift];
}

/* The zone of any position at which an object could start; else 0. */
static inline uint32_t rs_zone_of_object(const rs_heap_map *map, uint64_t position) {
    bool in_use = position < map->span && position % sizeof(uint64_t) == 0 &&
                  rs_heap_map_holds(map, position, map->heap->layout.smallest);
    return in_use ? rs_zone_at(map, position) : 0;
}

static inline uint64_t rs_bin_end(const rs_heap_map *map, uint64_t position) {
    return ((position >> map->bin_shift) + 1) << map->bin_shift;
}

/* The number of a position's bit in a bitmap. */
static inline uint64_t rs_bit_of(const rs_heap_map *map, uint64_t position) {
    return position >> map->bit_shift;
}

/* These two are within the bit's word. */
static inline uint64_t rs_own_bit(uint64_t bit) {
    return UINT64_C(1) << bit % 64;
}

static inline uint64_t rs_pair_bits(uint64_t bit) {
    return UINT64_C(3) << (bit & 62);
}

static inline unsigned rs_card_shift(const rs_heap_map *map) {
    return map->bit_shift + RS_CARD_BITS_SHIFT;
}

static inline size_t rs_bin_cards(const rs_heap_map *map) {
    return (size_t)1 << (map->bin_shift - rs_card_shift(map));
}

/* With no worker at work: forgets a bin's marks and labels. Returns whether an object was still to be
 * scanned.
 */
bool rs_heap_map_clear_bin(rs_heap_map *map, size_t bin);
/* For a bin whose packet is thrown away. */
void rs_heap_map_unqueue_bin(rs_heap_map *map, size_t bin);
