#include "mark/edges.h"

#include "os/memory.h"

enum { FIRST_CAPACITY = 1024 };

bool rs_edges_grow(rs_edges *edges) {
    size_t capacity = edges->capacity ? edges->capacity / 2 * 3 : FIRST_CAPACITY;
    rs_edge *larger = rs_enlarge(edges->list, edges->capacity * sizeof *larger, capacity * sizeof *larger);
    if (larger)
        *edges = (rs_edges){larger, edges->count, capacity};
    return larger != NULL;
}

void rs_edges_free(rs_edges *edges) {
    rs_release(edges->list, edges->capacity * sizeof *edges->list);
    *edges = (rs_edges){0};
}
