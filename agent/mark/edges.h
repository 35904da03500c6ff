/* References that are put aside: to be followed when nothing of a lower rank is left, or to be read again. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The order in which a marking takes things up. An object counts for the rank at which it is first reached.
 * The ranks between these order the labels of the second pass: see sets.h. */
enum {
    RS_RANK_STRONG = 0,
    RS_RANK_THREADS = 298, /* in the first pass, what Thread objects lead to */
    RS_RANK_THREAD_LOCALS, /* their values, once the ThreadLocals have their labels */
    RS_RANK_STACK,
    RS_RANK_SOFT,
    RS_RANK_QUEUED,      /* the referents of final references that the collector has queued are counted, */
    RS_RANK_FINALIZING,  /* and only then marked, since one may lead to another; */
    RS_RANK_FINAL = 600, /* the referents of those that it has not */
    RS_RANK_GUESSED = 900,
    RS_RANK_GUESSED_SOFT,
    RS_RANK_END = 1200
};

typedef enum rs_edge_kind {
    RS_EDGE_OBJECT,     /* position is that of the target */
    RS_EDGE_SLOT,       /* position is that of the reference */
    RS_EDGE_STALE_SLOT, /* the same, and it is to be read again */
    RS_EDGE_ELEMENTS,   /* position is that of some elements of an array, and label their number */
    RS_EDGE_GONE
} rs_edge_kind;

typedef struct rs_edge {
    uint64_t position;
    uint32_t label : 24;
    uint32_t kind : 8;
    uint16_t rank;
    uint16_t target; /* the zone that it leads into; 0 if that was not in use yet */
} rs_edge;

/* A zeroed one is empty. */
typedef struct rs_edges {
    rs_edge *list;
    size_t count, capacity;
} rs_edges;

bool rs_edges_grow(rs_edges *edges);
void rs_edges_free(rs_edges *edges);

/* False if memory has run out. */
static inline bool rs_edges_add(rs_edges *edges, rs_edge edge) {
    if (edges->count == edges->capacity && !rs_edges_grow(edges))
        return false;
    edges->list[edges->count++] = edge;
    return true;
}
