#include "scan/terrain.h"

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

uint64_t rs_terrain_cost(uint64_t used_bytes) {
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

bool rs_terrain_open(rs_terrain *terrain) {
    const rs_heap_shape *shape = rs_heap_get_shape();
    uintptr_t highest = shape->base;
    rs_heap_visit(find_highest, &highest);
    uint64_t reach = highest - shape->base + SPREAD * shape->capacity;
    *terrain =
        (rs_terrain){.base = shape->base,
                     .span = reach < shape->span ? reach : shape->span,
                     .bin_shift = shape->unit_shift < RS_MAX_BIN_SHIFT ? shape->unit_shift : RS_MAX_BIN_SHIFT,
                     .bit_shift = bit_shift()};
    size_t bins = (terrain->span >> terrain->bin_shift) + 1;
    size_t cards = bins * rs_bin_cards(terrain);
    size_t total = 0;
    size_t marks_at = take(&total, cards * RS_CARD_WORDS * sizeof(uint64_t));
    size_t cards_at = take(&total, cards);
    size_t regions_at = take(&total, bins * sizeof(uint16_t));
    size_t bins_at = take(&total, bins * sizeof(rs_bin));
    size_t filled_at = take(&total, (bins << (terrain->bin_shift - RS_UNIT_SHIFT)) * sizeof(uint32_t));
    size_t used_at = take(&total, bins * sizeof(uint32_t));
    terrain->reserved_bytes = total + HUGE_PAGE;
    terrain->reserved = rs_reserve(terrain->reserved_bytes);
    if (!terrain->reserved)
        return false;
    char *start = (char *)terrain->reserved + -(uintptr_t)terrain->reserved % HUGE_PAGE;
    terrain->marks = (uint64_t *)(start + marks_at);
    terrain->cards = (uint8_t *)(start + cards_at);
    terrain->regions = (uint16_t *)(start + regions_at);
    terrain->bins = (rs_bin *)(start + bins_at);
    terrain->filled = (uint32_t *)(start + filled_at);
    terrain->used_bins = (uint32_t *)(start + used_at);
    return true;
}

void rs_terrain_close(rs_terrain *terrain) {
    rs_release(terrain->reserved, terrain->reserved_bytes);
    *terrain = (rs_terrain){0};
}

static void add_space(const rs_space *space, void *argument) {
    rs_terrain *terrain = argument;
    uint64_t start = space->bottom - terrain->base;
    uint64_t end = space->top - terrain->base;
    if (end > terrain->span || start % RS_UNIT)
        return;
    for (uint64_t at = start; at < end; at += RS_UNIT) {
        size_t bin = at >> terrain->bin_shift;
        if (!terrain->regions[bin]) {
            terrain->regions[bin] = (uint16_t)(rs_heap_region_at(terrain->base + at) + 1);
            if (!terrain->regions[bin])
                continue;
            terrain->used_bins[terrain->used_bin_count++] = (uint32_t)bin;
            terrain->bins[bin].humongous_start =
                at == start && space->kind == RS_KIND_HUMONGOUS && !space->continues;
        }
        terrain->filled[at >> RS_UNIT_SHIFT] = end - at < RS_UNIT ? (uint32_t)(end - at) : RS_UNIT;
    }
    terrain->used_bytes += end - start;
}

void rs_terrain_update(rs_terrain *terrain) {
    size_t units = (size_t)1 << (terrain->bin_shift - RS_UNIT_SHIFT);
    for (size_t i = 0; i < terrain->used_bin_count; i++) {
        size_t bin = terrain->used_bins[i];
        terrain->regions[bin] = 0;
        memset(&terrain->filled[bin * units], 0, units * sizeof(uint32_t));
    }
    terrain->used_bin_count = 0;
    terrain->used_bytes = 0;
    rs_heap_visit(add_space, terrain);
}

static uint64_t *marks_of(const rs_terrain *terrain, size_t bin) {
    return terrain->marks + bin * rs_bin_cards(terrain) * RS_CARD_WORDS;
}

static size_t bin_mark_bytes(const rs_terrain *terrain) {
    return rs_bin_cards(terrain) * RS_CARD_WORDS * sizeof(uint64_t);
}

/* A huge page spares the TLB, and is worth its memory where nearly all the heap that it covers is in use. */
static void choose_page_size(rs_terrain *terrain, size_t first_bin, size_t bins) {
    size_t used = 0;
    for (size_t bin = first_bin; bin < first_bin + bins && bin << terrain->bin_shift < terrain->span; bin++)
        used += terrain->regions[bin] != 0;
    if (used * 4 >= bins * 3 && (first_bin + bins) << terrain->bin_shift <= terrain->span)
        rs_prefer_huge_pages(marks_of(terrain, first_bin), HUGE_PAGE);
}

void rs_terrain_prepare(rs_terrain *terrain) {
    size_t bytes = bin_mark_bytes(terrain);
    size_t page_bins = HUGE_PAGE / bytes;
    size_t last_page = SIZE_MAX;
    for (size_t i = 0; i < terrain->used_bin_count; i++) {
        size_t bin = terrain->used_bins[i];
        if (bin / page_bins != last_page) {
            last_page = bin / page_bins;
            choose_page_size(terrain, last_page * page_bins, page_bins);
        }
        for (size_t at = 0; at < bytes; at += RS_PAGE)
            ((volatile char *)marks_of(terrain, bin))[at] = 0;
        ((volatile uint8_t *)terrain->cards)[bin * rs_bin_cards(terrain)] = 0;
    }
}

bool rs_terrain_holds_large(const rs_terrain *terrain, uint64_t position, uint64_t bytes) {
    if (bytes > terrain->span - position)
        return false;
    uint64_t last = position + bytes - 1;
    for (uint64_t unit = position >> RS_UNIT_SHIFT; unit < last >> RS_UNIT_SHIFT; unit++) {
        if (terrain->filled[unit] != RS_UNIT)
            return false;
    }
    return last % RS_UNIT < terrain->filled[last >> RS_UNIT_SHIFT];
}

void rs_terrain_clear_bin(rs_terrain *terrain, size_t bin) {
    uint64_t *marks = marks_of(terrain, bin);
    /* Marks that were never written stay without memory. */
    for (size_t i = 0; i < bin_mark_bytes(terrain) / sizeof *marks; i++) {
        if (marks[i])
            marks[i] = 0;
    }
}

bool rs_terrain_reopen_bin(rs_terrain *terrain, size_t bin) {
    uint64_t *marks = marks_of(terrain, bin);
    bool any = false;
    for (size_t i = 0; i < bin_mark_bytes(terrain) / sizeof *marks; i++) {
        if (marks[i]) {
            marks[i] &= ~((marks[i] & RS_EVEN_BITS) << 1);
            terrain->cards[bin * rs_bin_cards(terrain) + i / RS_CARD_WORDS] = 1;
            any = true;
        }
    }
    return any;
}
