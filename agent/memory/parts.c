#include "memory/parts.h"

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

uint64_t rs_parts_of(const rs_split *split, bool valid, const rs_counts *counts,
                     int64_t parts[RS_PART_COUNT]) {
    const rs_totals *totals = &split->totals;
    bool heap_is_file = valid && split->heap_file_bytes;
    int64_t rest =
        (int64_t)(totals->anonymous_bytes + (heap_is_file ? split->hugetlb_bytes : totals->hugetlb_bytes));
    for (rs_part part = 0; part <= RS_PART_OTHER; part++) {
        parts[part] = valid                                            ? (int64_t)split->bytes[part]
                      : part == RS_PART_FILES || part == RS_PART_OTHER ? 0
                                                                       : RS_UNKNOWN;
        rest -= parts[part] > 0 ? parts[part] : 0;
    }
    rest = rest > 0 ? rest : 0; /* memory was freed while the pages were read */
    if (valid) {
        int64_t anonymous_heap = heap_is_file ? 0 : least(rest, (int64_t)counts->max_heap_bytes);
        parts[RS_PART_HEAP] = anonymous_heap + (int64_t)split->heap_file_bytes;
        rest -= anonymous_heap;
        parts[RS_PART_DIRECT] = least(counts->direct_bytes, parts[RS_PART_MALLOC]);
        parts[RS_PART_MALLOC] -= counts->direct_bytes > 0 ? parts[RS_PART_DIRECT] : 0;
        int64_t own = least((int64_t)counts->agent_bytes, parts[RS_PART_OTHER]);
        parts[RS_PART_OTHER] -= own;
        parts[RS_PART_AGENT] += own;
        if (!counts->knows_metaspace) {
            rest += parts[RS_PART_METASPACE];
            parts[RS_PART_METASPACE] = RS_UNKNOWN;
        }
    }
    parts[RS_PART_OTHER] += rest;
    parts[RS_PART_FILES] += (int64_t)totals->file_bytes;
    /* Without a split, shared memory may be ZGC's heap. */
    parts[valid ? RS_PART_FILES : RS_PART_OTHER] +=
        (int64_t)(heap_is_file ? split->shared_bytes : totals->shared_bytes);
    uint64_t sum = 0;
    for (rs_part part = 0; part <= RS_PART_OTHER; part++)
        sum += parts[part] > 0 ? (uint64_t)parts[part] : 0;
    return sum;
}
