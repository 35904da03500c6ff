/* What a survey makes of the second pass's cells besides the holders: the counts that a first pass would have
 * given, and a sketch that tells whether its candidates still fit the heap. */
#pragma once

#include "mark/candidates.h"

/* Fills by_class from by_cell, whose references it takes over. False if memory has run out. */
bool rs_count_by_class(rs_mark *mark);

enum { RS_SKETCH_BUCKETS = 2048 };

/* Live bytes by a hash of set and class. */
typedef struct rs_sketch {
    uint64_t bytes[RS_SKETCH_BUCKETS];
    uint64_t live_bytes;
} rs_sketch;

void rs_sketch_cells(const rs_mark *mark, rs_sketch *sketch);

/* Whether so much has come, under no candidate or deep within one, that another field may now be a holder.
 * Both sketches are of the same candidates. */
bool rs_sketch_outgrown(const rs_sketch *then, const rs_sketch *now);
