#include "mark/heap_map.h"

#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "os/memory.h"

#define HUGE_PAGE ((size_t)2 << 20)

/* ZGC spreads its pages over at most this many times the heap's size. */
enum { SPREAD = 16 };

/* With compact headers two objects can start within 16 bytes, so a pair of bits covers only 8. */
static unsigned bit_shift(void) {
    return rs_heap_layout.smallest < 16 && rs_heap_layout.alignment < 16 ? 2 : 3;
}

uint64_t rs_heap_map_cost(uint64_t used_bytes) {
    uint64_t marks = used_bytes >> (bit_shift() + 3);
    return marks + marks / 64;
}

static void find_highest(const rs_space *space, void *argument) {
    uintptr_t *highest = argument;
    *highest = space->end > *highest ? space->end : *highest;
}

static size_t take(size_t *total, size_t bytes) {
    size_t at = *total;
    *total += (bytes + RS_PAGE) / RS_PAGE * RS_PAGE;
    return at;
}

bool rs_heap_map_open(rs_heap_map *map) {
    const rs_heap_shape *shape = rs_heap_get_shape();
    uintptr_t highest = shape->base;
    rs_heap_visit(find_highest, &highest);
    uint64_t reach = highest - shape->base + SPREAD * shape->capacity;
    *map = (rs_heap_map){.base = shape->base,
                         .span = reach < shape->span ? reach : shape->span,
                         .bin_shift =
                             shape->unit_shift < RS_MAX_BIN_SHIFT ? shape->unit_shift : RS_MAX_BIN_SHIFT,
                         .bit_shift = bit_shift()};
    size_t bins = (map->span >> map->bin_shift) + 1;
    size_t cards = bins * rs_bin_cards(map);
    size_t total = 0;
    size_t marks_at = take(&total, cards * RS_CARD_WORDS * sizeof(uint64_t));
    size_t cards_at = take(&total, cards);
    size_t regions_at = take(&total, bins * sizeof(uint16_t));
    size_t bins_at = take(&total, bins * sizeof(rs_bin));
    size_t filled_at = take(&total, (bins << (map->bin_shift - RS_UNIT_SHIFT)) * sizeof(uint32_t));
    size_t used_at = take(&total, bins * sizeof(uint32_t));
    map->reserved_bytes = total + HUGE_PAGE;
    map->reserved = rs_reserve(map->reserved_bytes);
    if (!map->reserved)
        return false;
    char *start = (char *)map->reserved + -(uintptr_t)map->reserved % HUGE_PAGE;
    map->marks = (uint64_t *)(start + marks_at);
    map->cards = (uint8_t *)(start + cards_at);
    map->regions = (uint16_t *)(start + regions_at);
    map->bins = (rs_bin *)(start + bins_at);
    map->filled = (uint32_t *)(start + filled_at);
    map->used_bins = (uint32_t *)(start + used_at);
    return true;
}

void rs_heap_map_close(rs_heap_map *map) {
    rs_release(map->reserved, map->reserved_bytes);
    *map = (rs_heap_map){0};
}

static void add_space(const rs_space *space, void *argument) {
    rs_heap_map *map = argument;
    uint64_t start = space->bottom - map->base;
    uint64_t end = space->top - map->base;
    if (end > map->span || start % RS_UNIT)
        return;
    for (uint64_t at = start; at < end; at += RS_UNIT) {
        size_t bin = at >> map->bin_shift;
        if (!map->regions[bin]) {
            map->regions[bin] = (uint16_t)(rs_heap_region_at(map->base + at) + 1);
            if (!map->regions[bin])
                continue;
            map->used_bins[map->used_bin_count++] = (uint32_t)bin;
            map->bins[bin].humongous_start =
                at == start && space->kind == RS_KIND_HUMONGOUS && !space->continues;
        }
        map->filled[at >> RS_UNIT_SHIFT] = end - at < RS_UNIT ? (uint32_t)(end - at) : RS_UNIT;
    }
    map->used_bytes += end - start;
}

void rs_heap_map_update(rs_heap_map *map) {
    size_t units = (size_t)1 << (map->bin_shift - RS_UNIT_SHIFT);
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        map->regions[bin] = 0;
        memset(&map->filled[bin * units], 0, units * sizeof(uint32_t));
    }
    map->used_bin_count = 0;
    map->used_bytes = 0;
    rs_heap_visit(add_space, map);
}

static uint64_t *marks_of(const rs_heap_map *map, size_t bin) {
    return map->marks + bin * rs_bin_cards(map) * RS_CARD_WORDS;
}

static size_t bin_mark_bytes(const rs_heap_map *map) {
    return rs_bin_cards(map) * RS_CARD_WORDS * sizeof(uint64_t);
}

/* A huge page spares the TLB, and is worth its memory where nearly all the heap that it covers is in use. */
static void choose_page_size(rs_heap_map *map, size_t first_bin, size_t bins) {
    size_t used = 0;
    for (size_t bin = first_bin; bin < first_bin + bins && bin << map->bin_shift < map->span; bin++)
        used += map->regions[bin] != 0;
    if (used * 4 >= bins * 3 && (first_bin + bins) << map->bin_shift <= map->span)
        rs_prefer_huge_pages(marks_of(map, first_bin), HUGE_PAGE);
}

void rs_heap_map_prepare(rs_heap_map *map) {
    size_t bytes = bin_mark_bytes(map);
    size_t page_bins = HUGE_PAGE / bytes;
    size_t last_page = SIZE_MAX;
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        if (bin / page_bins != last_page) {
            last_page = bin / page_bins;
            choose_page_size(map, last_page * page_bins, page_bins);
        }
        for (size_t at = 0; at < bytes; at += RS_PAGE)
            ((volatile char *)marks_of(map, bin))[at] = 0;
        ((volatile uint8_t *)map->cards)[bin * rs_bin_cards(map)] = 0;
    }
}

bool rs_heap_map_holds_large(const rs_heap_map *map, uint64_t position, uint64_t bytes) {
    if (bytes > map->span - position)
        return false;
    uint64_t last = position + bytes - 1;
    for (uint64_t unit = position >> RS_UNIT_SHIFT; unit < last >> RS_UNIT_SHIFT; unit++) {
        if (map->filled[unit] != RS_UNIT)
            return false;
    }
    return last % RS_UNIT < map->filled[last >> RS_UNIT_SHIFT];
}

void rs_heap_map_clear_bin(rs_heap_map *map, size_t bin) {
    uint64_t *marks = marks_of(map, bin);
    /* Marks that were never written stay without memory. */
    for (size_t i = 0; i < bin_mark_bytes(map) / sizeof *marks; i++) {
        if (marks[i])
            marks[i] = 0;
    }
}

bool rs_heap_map_reopen_bin(rs_heap_map *map, size_t bin) {
    uint64_t *marks = marks_of(map, bin);
    bool any = false;
    for (size_t i = 0; i < bin_mark_bytes(map) / sizeof *marks; i++) {
        if (marks[i]) {
            marks[i] &= ~((marks[i] & RS_EVEN_BITS) << 1);
            map->cards[bin * rs_bin_cards(map) + i / RS_CARD_WORDS] = 1;
            any = true;
        }
    }
    return any;
}
