#include "mark/heap_map.h"

#include "os/memory.h"

#define HUGE_PAGE ((size_t)2 << 20)

/* ZGC spreads its pages over at most this many times the heap's size. */
enum { SPREAD = 16 };

static bool needs_annexes(const rs_layout *layout) {
    return layout->smallest < RS_PAIR_BYTES && layout->alignment < RS_PAIR_BYTES;
}

uint64_t rs_heap_map_cost(uint64_t used_bytes) {
    uint64_t marks = used_bytes >> (RS_BIT_SHIFT + 3);
    return marks + marks / 64;
}

uint64_t rs_most_annex_bytes(const rs_layout *layout, uint64_t used_bytes) {
    return needs_annexes(layout)
               ? (used_bytes >> RS_CARD_BYTES_SHIFT) * (sizeof(rs_annex) + 2 * sizeof(void *))
               : 0;
}

static void find_highest(const rs_heap_range *range, void *argument) {
    uintptr_t *highest = argument;
    *highest = range->end > *highest ? range->end : *highest;
}

static size_t take(size_t *total, size_t bytes) {
    size_t at = *total;
    *total += (bytes + RS_PAGE) / RS_PAGE * RS_PAGE;
    return at;
}

bool rs_heap_map_open(rs_heap_map *map, const rs_heap_description *heap) {
    uintptr_t highest = heap->base;
    heap->visit_ranges(find_highest, &highest);
    uint64_t reach = highest - heap->base + SPREAD * heap->capacity;
    *map =
        (rs_heap_map){.heap = heap,
                      .base = heap->base,
                      .span = reach < heap->span ? reach : heap->span,
                      .bin_shift = heap->unit_shift < RS_MAX_BIN_SHIFT ? heap->unit_shift : RS_MAX_BIN_SHIFT};
    size_t bins = (map->span >> map->bin_shift) + 1;
    size_t cards = bins * rs_bin_cards(map);
    size_t total = 0;
    size_t marks_at = take(&total, cards * RS_CARD_WORDS * sizeof(uint64_t));
    size_t cards_at = take(&total, cards);
    size_t labels_at = take(&total, cards * sizeof(uint64_t));
    size_t annexes_at = take(&total, needs_annexes(&heap->layout) ? cards * sizeof(void *) : 0);
    size_t young_at = take(&total, heap->regions + 1);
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
    map->card_labels = (uint64_t *)(start + labels_at);
    map->annexes = needs_annexes(&heap->layout) ? (rs_annex **)(start + annexes_at) : NULL;
    map->young = (bool *)(start + young_at);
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

static void add_range(const rs_heap_range *range, void *argument) {
    rs_heap_map *map = argument;
    uint64_t start = range->bottom - map->base;
    uint64_t end = range->top - map->base;
    if (end > map->span || start % RS_UNIT)
        return;
    for (uint64_t at = start; range->young && at < range->end - map->base; at = rs_bin_end(map, at))
        map->young[map->heap->region_at(map->base + at) + 1] = true;
    for (uint64_t at = start, stop = 0; at < end; at = stop) {
        size_t bin = at >> map->bin_shift;
        stop = rs_bin_end(map, at) < end ? rs_bin_end(map, at) : end;
        if (!map->regions[bin]) {
            map->regions[bin] = (uint16_t)(map->heap->region_at(map->base + at) + 1);
            if (!map->regions[bin])
                continue;
            map->used_bins[map->used_bin_count++] = (uint32_t)bin;
            map->bins[bin].humongous_start = at == start && range->starts_humongous;
        }
        for (uint64_t unit = at; unit < stop; unit += RS_UNIT)
            map->filled[unit >> RS_UNIT_SHIFT] = stop - unit < RS_UNIT ? (uint32_t)(stop - unit) : RS_UNIT;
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
    memset(map->young, 0, map->heap->regions + 1);
    map->heap->visit_ranges(add_range, map);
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

void rs_heap_map_prepare(rs_heap_map *map, bool with_labels) {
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
        if (map->annexes)
            (void)((rs_annex *volatile *)map->annexes)[bin * rs_bin_cards(map)];
        if (with_labels)
            ((volatile uint64_t *)map->card_labels)[bin * rs_bin_cards(map)] = 0;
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

bool rs_heap_map_clear_bin(rs_heap_map *map, size_t bin) {
    uint64_t *marks = marks_of(map, bin);
    uint64_t grey = 0;
    /* What was never written stays without memory. */
    for (size_t i = 0; i < bin_mark_bytes(map) / sizeof *marks; i++) {
        grey |= rs_grey_pairs(marks[i]);
        if (marks[i])
            marks[i] = 0;
    }
    for (size_t card = bin * rs_bin_cards(map); card < (bin + 1) * rs_bin_cards(map); card++) {
        if (map->card_labels[card])
            map->card_labels[card] = 0;
        rs_annex *annex = map->annexes ? map->annexes[card] : NULL;
        for (size_t i = 0; annex && i < RS_CARD_WORDS; i++)
            grey |= rs_annexed_grey(annex->marks[i]);
        if (annex)
            *annex = (rs_annex){0};
    }
    return grey != 0;
}

void rs_heap_map_unqueue_bin(rs_heap_map *map, size_t bin) {
    map->bins[bin].state = RS_BIN_IDLE;
    memset(&map->cards[bin * rs_bin_cards(map)], 0, rs_bin_cards(map));
}
