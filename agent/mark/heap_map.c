#include "mark/heap_map.h"

#include "os/account.h"
#include "os/memory.h"

#define HUGE_PAGE ((size_t)2 << 20)

/* ZGC spreads its pages over at most this many times the heap's size. */
enum { SPREAD = 16 };
/* The references between zones take memory by the square of their number. A heap that has more in use goes by
 * the regions of the display. Zones that come into use during a survey need numbers too. */
enum { MOST_USED_ZONES = 8192, MOST_ZONES = 1 << 15 };
enum { SMALLEST_OBJECT = 16 }; /* without compact headers */

static unsigned bit_shift_of(const rs_layout *layout) {
    return RS_LEAST_BIT_SHIFT + (layout->smallest >= SMALLEST_OBJECT || layout->alignment >= SMALLEST_OBJECT);
}

/* A card takes a byte, and a word for its labels. */
uint64_t rs_heap_map_cost(const rs_layout *layout, uint64_t used_bytes) {
    uint64_t cards = used_bytes >> (bit_shift_of(layout) + RS_CARD_BITS_SHIFT);
    return cards * ((RS_CARD_WORDS + 1) * sizeof(uint64_t) + 1);
}

typedef struct extent {
    uintptr_t highest;
    uint64_t used_bytes;
} extent;

static void measure(const rs_heap_range *range, void *argument) {
    extent *all = argument;
    all->highest = range->end > all->highest ? range->end : all->highest;
    all->used_bytes += range->top - range->bottom;
}

static size_t take(size_t *total, size_t bytes) {
    size_t at = *total;
    *total += (bytes + RS_PAGE) / RS_PAGE * RS_PAGE;
    return at;
}

static bool pay(rs_heap_map *map, uint64_t bytes) {
    bool paid = rs_account_take(bytes);
    map->paid_bytes += paid ? bytes : 0;
    return paid;
}

bool rs_heap_map_open(rs_heap_map *map, const rs_heap_description *heap) {
    extent all = {.highest = heap->base};
    heap->visit_ranges(measure, &all);
    uint64_t reach = all.highest - heap->base + SPREAD * heap->capacity;
    *map =
        (rs_heap_map){.heap = heap,
                      .base = heap->base,
                      .span = reach < heap->span ? reach : heap->span,
                      .bit_shift = bit_shift_of(&heap->layout),
                      .bin_shift = heap->unit_shift < RS_MAX_BIN_SHIFT ? heap->unit_shift : RS_MAX_BIN_SHIFT,
                      .zone_count = 1,
                      .zones_are_regions = all.used_bytes >> heap->unit_shift > MOST_USED_ZONES};
    uint64_t zones = 2 + (map->zones_are_regions ? heap->regions : map->span >> heap->unit_shift);
    map->zone_limit = zones < MOST_ZONES ? (uint32_t)zones : MOST_ZONES;
    size_t bins = (map->span >> map->bin_shift) + 1;
    size_t cards = bins * rs_bin_cards(map);
    size_t total = 0;
    size_t marks_at = take(&total, cards * RS_CARD_WORDS * sizeof(uint64_t));
    size_t postponed_at = take(&total, cards * RS_CARD_WORDS * sizeof(uint64_t));
    size_t cards_at = take(&total, cards);
    size_t labels_at = take(&total, cards * sizeof(uint64_t));
    size_t zones_at = take(&total, map->zone_limit * sizeof(rs_zone));
    size_t first_zones_at = take(&total, heap->regions * sizeof(uint16_t));
    size_t bin_zones_at = take(&total, bins * sizeof(uint16_t));
    size_t bins_at = take(&total, bins * sizeof(rs_bin));
    size_t filled_at = take(&total, (bins << (map->bin_shift - RS_BLOCK_SHIFT)) * sizeof(uint32_t));
    size_t used_at = take(&total, bins * sizeof(uint32_t));
    map->reserved_bytes = total + HUGE_PAGE;
    map->reserved = rs_reserve_unpaid(map->reserved_bytes);
    if (!map->reserved)
        return false;
    char *start = (char *)map->reserved + -(uintptr_t)map->reserved % HUGE_PAGE;
    map->marks = (uint64_t *)(start + marks_at);
    map->postponed = (uint64_t *)(start + postponed_at);
    map->cards = (uint8_t *)(start + cards_at);
    map->card_labels = (uint64_t *)(start + labels_at);
    map->zones = (rs_zone *)(start + zones_at);
    map->first_zones = (uint16_t *)(start + first_zones_at);
    map->bin_zones = (uint16_t *)(start + bin_zones_at);
    map->bins = (rs_bin *)(start + bins_at);
    map->filled = (uint32_t *)(start + filled_at);
    map->used_bins = (uint32_t *)(start + used_at);
    return true;
}

void rs_heap_map_close(rs_heap_map *map) {
    rs_release_unpaid(map->reserved, map->reserved_bytes);
    rs_account_give(map->paid_bytes);
    rs_index_clear(&map->zone_numbers);
    *map = (rs_heap_map){0};
}

typedef struct update {
    rs_heap_map *map;
    bool out_of_room;
} update;

/* 0 if the collector has just taken the memory away, or if there is no number left. */
static uint16_t enter_zone(update *state, uint64_t position) {
    rs_heap_map *map = state->map;
    int region = map->heap->region_at(map->base + position);
    if (region < 0)
        return 0;
    uint64_t key = map->zones_are_regions ? (uint64_t)region : position >> map->heap->unit_shift;
    uint32_t *number = rs_index_place(&map->zone_numbers, key + 1);
    if (number && !*number && map->zone_count < map->zone_limit)
        *number = map->zone_count++;
    state->out_of_room |= !number || !*number;
    if (state->out_of_room)
        return 0;
    rs_zone *zone = &map->zones[*number];
    if (!zone->listed) {
        zone->listed = true;
        zone->region = (uint16_t)region;
        zone->next = map->first_zones[region];
        map->first_zones[region] = (uint16_t)*number;
    }
    return (uint16_t)*number;
}

static bool enter_bin(update *state, uint64_t position, bool humongous_start) {
    rs_heap_map *map = state->map;
    size_t number = position >> map->bin_shift;
    if (!(map->bin_zones[number] = enter_zone(state, position)))
        return false;
    rs_bin *bin = &map->bins[number];
    map->used_bins[map->used_bin_count++] = (uint32_t)number;
    bin->humongous_start = humongous_start;
    if (!bin->written)
        bin->epoch = map->heap->epoch_at(map->base + position);
    return true;
}

static void add_range(const rs_heap_range *range, void *argument) {
    update *state = argument;
    rs_heap_map *map = state->map;
    uint64_t start = range->bottom - map->base;
    uint64_t end = range->top - map->base;
    if (end > map->span || start % RS_BLOCK)
        return;
    for (uint64_t at = start, stop = 0; at < end; at = stop) {
        stop = rs_bin_end(map, at) < end ? rs_bin_end(map, at) : end;
        if (!rs_zone_at(map, at) && !enter_bin(state, at, at == start && range->starts_humongous))
            continue;
        map->zones[rs_zone_at(map, at)].young |= range->young;
        for (uint64_t block = at; block < stop; block += RS_BLOCK)
            map->filled[block >> RS_BLOCK_SHIFT] =
                stop - block < RS_BLOCK ? (uint32_t)(stop - block) : RS_BLOCK;
    }
    map->used_bytes += end - start;
}

bool rs_heap_map_update(rs_heap_map *map) {
    size_t blocks = (size_t)1 << (map->bin_shift - RS_BLOCK_SHIFT);
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        rs_zone *zone = &map->zones[map->bin_zones[bin]];
        zone->listed = zone->young = false;
        map->first_zones[zone->region] = map->bin_zones[bin] = 0;
        memset(&map->filled[bin * blocks], 0, blocks * sizeof(uint32_t));
    }
    map->used_bin_count = 0;
    map->used_bytes = 0;
    update state = {.map = map};
    map->heap->visit_ranges(add_range, &state);
    size_t more = map->used_bin_count > map->most_bins ? map->used_bin_count - map->most_bins : 0;
    map->most_bins += more;
    return !state.out_of_room &&
           pay(map, more * (sizeof(rs_bin) + sizeof(rs_zone) + (blocks + 2) * sizeof(uint32_t)));
}

static size_t bin_words(const rs_heap_map *map) {
    return rs_bin_cards(map) * RS_CARD_WORDS;
}

static bool pay_for_bitmap(rs_heap_map *map, size_t bin, rs_bitmap bitmap) {
    return atomic_fetch_or(&map->bins[bin].paid, bitmap) & bitmap ||
           pay(map, bitmap == RS_MARKS ? rs_heap_map_cost(&map->heap->layout, UINT64_C(1) << map->bin_shift)
                                       : bin_words(map) * sizeof(uint64_t));
}

bool rs_heap_map_write(rs_heap_map *map, size_t bin, rs_bitmap bitmap) {
    atomic_fetch_or(&map->bins[bin].written, bitmap);
    return pay_for_bitmap(map, bin, bitmap);
}

/* A huge page spares the TLB, and is worth its memory where nearly all the heap that it covers is in use. */
static bool choose_page_size(rs_heap_map *map, size_t first_bin, size_t bins) {
    size_t used = 0;
    for (size_t bin = first_bin; bin < first_bin + bins && bin << map->bin_shift < map->span; bin++)
        used += map->bin_zones[bin] != 0;
    if (used * 4 < bins * 3 || (first_bin + bins) << map->bin_shift > map->span)
        return true;
    for (size_t bin = first_bin; bin < first_bin + bins; bin++) {
        if (!pay_for_bitmap(map, bin, RS_MARKS))
            return false;
    }
    rs_prefer_huge_pages(&map->marks[first_bin * bin_words(map)], HUGE_PAGE);
    return true;
}

bool rs_heap_map_prepare(rs_heap_map *map, bool with_labels) {
    size_t bytes = bin_words(map) * sizeof(uint64_t);
    size_t page_bins = HUGE_PAGE / bytes;
    size_t last_page = SIZE_MAX;
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        if ((bin / page_bins != last_page &&
             !choose_page_size(map, bin / page_bins * page_bins, page_bins)) ||
            !pay_for_bitmap(map, bin, RS_MARKS))
            return false;
        last_page = bin / page_bins;
        for (size_t at = 0; at < bytes; at += RS_PAGE)
            ((volatile char *)&map->marks[bin * bin_words(map)])[at] = 0;
        ((volatile uint8_t *)map->cards)[bin * rs_bin_cards(map)] = 0;
        if (with_labels)
            ((volatile uint64_t *)map->card_labels)[bin * rs_bin_cards(map)] = 0;
    }
    return true;
}

bool rs_heap_map_holds_large(const rs_heap_map *map, uint64_t position, uint64_t bytes) {
    if (bytes > map->span - position)
        return false;
    uint64_t last = position + bytes - 1;
    for (uint64_t block = position >> RS_BLOCK_SHIFT; block < last >> RS_BLOCK_SHIFT; block++) {
        if (map->filled[block] != RS_BLOCK)
            return false;
    }
    return last % RS_BLOCK < map->filled[last >> RS_BLOCK_SHIFT];
}

bool rs_heap_map_clear_bin(rs_heap_map *map, size_t bin) {
    uint8_t written = atomic_exchange(&map->bins[bin].written, 0);
    uint64_t *marks = &map->marks[bin * bin_words(map)];
    uint64_t grey = 0;
    map->bins[bin].object_bytes = 0;
    map->bins[bin].postponed_ranks = 0;
    if (written & RS_POSTPONED)
        memset(&map->postponed[bin * bin_words(map)], 0, bin_words(map) * sizeof *marks);
    if (!(written & RS_MARKS))
        return false;
    for (size_t i = 0; i < bin_words(map); i++)
        grey |= rs_grey_pairs(marks[i]);
    memset(marks, 0, bin_words(map) * sizeof *marks);
    memset(&map->card_labels[bin * rs_bin_cards(map)], 0, rs_bin_cards(map) * sizeof(uint64_t));
    memset(&map->cards[bin * rs_bin_cards(map)], 0, rs_bin_cards(map));
    return grey != 0;
}

void rs_heap_map_unqueue_bin(rs_heap_map *map, size_t bin) {
    map->bins[bin].state = RS_BIN_IDLE;
}
