/* The memory outside the heap that objects keep.
 *
 * A direct buffer counts unless it is a view, which keeps the buffer or segment that it views. Foreign
 * segments have no such original, so their ranges of addresses are noted, and those that overlap count once.
 * So are those of large buffers that native code has laid over some memory, which may be a file's.
 */
#pragma once

#include "mark/description.h"
#include "mark/table.h"

enum { RS_MAX_SEGMENTS = 1 << 15 };

typedef struct rs_segment {
    uint64_t address, bytes;
    uint64_t position; /* of its object */
    uint32_t epoch;    /* of that */
    bool mapped;
    bool laid_over; /* only the kernel knows whether it is mapped */
} rs_segment;

typedef struct rs_segments {
    rs_segment *list;
    uint32_t count; /* it may have one segment several times */
    rs_table table;
    _Atomic bool overflowed;
} rs_segments;

/* What segments keep that have a label. */
typedef struct rs_off_heap {
    uint32_t label;
    uint64_t native_bytes, mapped_bytes;
} rs_off_heap;

/* What an object of this role is taken to cost outside the heap, in deciding which holders are listed. */
uint64_t rs_role_weight(rs_role role);

struct rs_worker;
struct rs_object_view;
struct rs_mark;

/* For an object with a role: counts what it keeps, or with a sign of -1 takes that out again. */
void rs_count_off_heap(struct rs_worker *worker, uint64_t position, const struct rs_object_view *object,
                       uint32_t label, int sign);

/* After the second pass: writes a sum for each run of overlapping segments that have their memory, and
 * returns their number. There must be room for one for each segment. */
uint32_t rs_sum_segments(const struct rs_mark *mark, rs_off_heap *sums);
