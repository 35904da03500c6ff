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

/* Appends each cell to its target's row, at ends[target]. Without cells it only measures. */
static void transpose(const rs_totals *totals, uint8_t *cells, uint32_t *ends) {
    uint16_t last_source[RS_MAX_REGIONS] = {0};
    for (uint32_t from = 0; from < totals->regions; from++) {
        for (rs_total cell = {0}; rs_totals_next(totals, from, &cell);) {
            uint32_t to = cell.key - 1;
            ends[to] = put_cell(cells, ends[to], from - last_source[to], cell.sum);
            last_source[to] = (uint16_t)from;
        }
    }
}

bool rs_matrix_build(rs_references *matrix, const rs_totals *totals) {
    uint32_t ends[RS_MAX_REGIONS] = {0};
    transpose(totals, NULL, ends);
    matrix->reserved_bytes = (totals->regions + 1) * sizeof(uint32_t);
    for (uint32_t to = 0; to < totals->regions; to++)
        matrix->reserved_bytes += ends[to];
    matrix->row_start = rs_reserve(matrix->reserved_bytes);
    if (!matrix->row_start)
        return false;
    matrix->cells = (uint8_t *)(matrix->row_start + totals->regions + 1);
    for (uint32_t to = 0; to < totals->regions; to++) {
        matrix->row_start[to + 1] = matrix->row_start[to] + ends[to];
        ends[to] = matrix->row_start[to];
    }
    transpose(totals, matrix->cells, ends);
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
