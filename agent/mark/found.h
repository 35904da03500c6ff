/* Marks the objects that references lead to. Without labels that is one atomic operation on the marks; with
 * them it happens under the card's lock, and an object whose label changes turns grey again. */
#pragma once

#include "mark/marks.h"

static inline void rs_make_ready(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t entry) {
    if (!careful) {
        __builtin_prefetch((const char *)(map->base + (entry & RS_POSITION_MASK)));
        __builtin_prefetch((const char *)(map->base + (entry & RS_POSITION_MASK) + 24));
    }
    worker->ready[worker->ready_tail++ % RS_READY_OBJECTS] = entry;
}

/* Marks the targets of the worker's first references found. Those in its bin become ready, and the others
 * grey. With no bin, all become grey. */
void rs_mark_found(rs_worker *worker, size_t count);

/* Makes one object grey. Its region must be in use. */
void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label);

/* With labels: makes the grey objects of the card at a position black, and ready. */
void rs_claim_labelled_card(rs_worker *worker, uint64_t start);

/* No object could be read at a black position: it is none, or the collector cut a survey's read short. */
void rs_mark_reject(rs_worker *worker, uint64_t position);
