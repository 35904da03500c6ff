/* The start of the counter file: the prologue, the header counters, and what each refresh says of the
 * regions. Nothing in it ever moves. */
#pragma once

#include "perfdata/writer.h"
#include "snapshot/snapshot.h"

/* The fields are the offsets of values in the image, and so in the file. */
typedef struct rs_region_section {
    rs_image image;
    uint32_t count;             /* of regions */
    size_t sequence, timestamp; /* neighbours, in this order */
    size_t references_sequence, weights_offset;
    size_t status, kinds, remainders;
    uint32_t word_offsets[RS_MAX_REGIONS];
    /* The words again, side by side, so that finding no change touches little memory. */
    uint64_t words[RS_MAX_REGIONS];
} rs_region_section;

/* False if memory is short. Free the image either way. */
bool rs_region_section_open(rs_region_section *section, const rs_heap *heap, const char *path);

/* Sets everything but the prologue, the sequences, the timestamp and the offset of the weights. */
void rs_region_section_update(rs_region_section *section, const rs_snapshot *snapshot);
