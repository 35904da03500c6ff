#include "mark/paths.h"

bool rs_paths_open(rs_paths *paths, size_t other_bytes) {
    *paths = (rs_paths){.count = 1};
    paths->nodes = rs_table_open(&paths->table, RS_MAX_PATHS, sizeof(rs_path), other_bytes);
    return paths->nodes != NULL;
}

void rs_paths_close(rs_paths *paths) {
    rs_table_close(&paths->table, paths->nodes);
    rs_index_clear(&paths->steps);
    *paths = (rs_paths){0};
}

static uint32_t step(rs_paths *paths, rs_fields *fields, uint32_t from, uint32_t field) {
    rs_path *nodes = paths->nodes;
    uint32_t again = from;
    while (again && nodes[again].field != field)
        again = nodes[again].parent;
    for (uint32_t at = from; again && at != again; at = nodes[at].parent)
        nodes[at].recursion = again < nodes[at].recursion ? again : nodes[at].recursion;
    if (again)
        return again;
    if (!rs_table_extend(&paths->table, paths->count)) {
        fields->list[field].unplaced = true;
        return from;
    }
    nodes[paths->count] = (rs_path){from, field, paths->count};
    return paths->count++;
}

uint32_t rs_paths_cross(rs_paths *paths, rs_fields *fields, uint32_t label, uint32_t field) {
    uint32_t *next = rs_table_place(&paths->table, &paths->steps, (uint64_t)(label / 2) << 32 | field);
    if (!next) {
        fields->list[field].unplaced = true;
        return label;
    }
    if (!*next)
        *next = 1 + step(paths, fields, label / 2, field);
    return 2 * (*next - 1);
}
