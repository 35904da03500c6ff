#include "liveness/matrix.h"

#include "os/memory.h"

/* Writes a number if there is a place for it, and returns its length either way. */
static uint32_t put_number(uint8_t *into, uint64_t value) {
    uint32_t length = 0;
    do {
        if (into)
            into[length] = (uint8_t)(value % 128 + (value >= 128 ? 128 : 0));
        length++;
        value /= 128;
    } while (value);
    return length;
}

static uint32_t put_cell(uint8_t *cells, uint32_t at, uint32_t gap, uint64_t count) {
    at += put_number(cells ? cells + at : NULL, gap);
    return at + put_number(cells ? cells + at : NULL, count);
}

/* Sums a region's references by target region. Returns how many targets it has listed. */
static size_t sum_row(const rs_totals *totals, const rs_heap_map *map, uint32_t from, uint64_t *sums,
                      uint16_t *targets) {
    size_t count = 0;
    for (uint32_t zone = map->first_zones[from]; zone; zone = map->zones[zone].next) {
        for (rs_total cell = {0}; rs_totals_next(totals, zone, &cell);) {
            const rs_zone *target = &map->zones[cell.key];
            if (target->listed && !sums[target->region])
                targets[count++] = target->region;
            sums[target->region] += target->listed ? cell.sum : 0;
        }
    }
    return count;
}

/* Appends each cell to its target's row, at ends[target]. Without cells it only measures. */
static void transpose(const rs_totals *totals, const rs_heap_map *map, uint8_t *cells, uint32_t *ends) {
    uint16_t last_source[RS_MAX_REGIONS] = {0};
    uint16_t targets[RS_MAX_REGIONS];
    uint64_t sums[RS_MAX_REGIONS] = {0};
    for (uint32_t from = 0; from < map->heap->regions; from++) {
        for (size_t left = sum_row(totals, map, from, sums, targets); left--;) {
            uint32_t to = targets[left];
            ends[to] = put_cell(cells, ends[to], from - last_source[to], sums[to]);
            last_source[to] = (uint16_t)from;
            sums[to] = 0;
        }
    }
}

bool rs_matrix_build(rs_references *matrix, const rs_totals *totals, const rs_heap_map *map) {
    uint32_t regions = map->heap->regions;
    uint32_t ends[RS_MAX_REGIONS] = {0};
    transpose(totals, map, NULL, ends);
    matrix->reserved_bytes = (regions + 1) * sizeof(uint32_t);
    for (uint32_t to = 0; to < regions; to++)
        matrix->reserved_bytes += ends[to];
    matrix->row_start = rs_reserve(matrix->reserved_bytes);
    if (!matrix->row_start)
        return false;
    matrix->cells = (uint8_t *)(matrix->row_start + regions + 1);
    for (uint32_t to = 0; to < regions; to++) {
        matrix->row_start[to + 1] = matrix->row_start[to] + ends[to];
        ends[to] = matrix->row_start[to];
    }
    transpose(totals, map, matrix->cells, ends);
    return true;
}

bool rs_matrix_restrict(rs_references *matrix, uint32_t regions, const bool *kept) {
    if (!matrix->row_start)
        return false;
    /* In place: a joined gap is never longer than the cells that it replaces. */
    uint32_t end = 0;
    for (uint32_t to = 0; to < regions; to++) {
        rs_row row = rs_row_open(matrix, to);
        uint32_t last_source = 0;
        matrix->row_start[to] = end;
        while (kept[to] && rs_row_next(&row)) {
            if (kept[row.from]) {
                end = put_cell(matrix->cells, end, row.from - last_source, row.count);
                last_source = row.from;
            }
        }
    }
    bool changed = end != matrix->row_start[regions];
    matrix->row_start[regions] = end;
    return changed;
}

void rs_matrix_free(rs_references *matrix) {
    rs_release(matrix->row_start, matrix->reserved_bytes);
    *matrix = (rs_references){.reached_bytes = RS_UNKNOWN};
}
