/* The counter file: the region section, the matrix rows, the tables and the weights, in that order. Each
 * write is bracketed by the sequence, and covers only what changed. The file grows, but never shrinks: that
 * would fault a reader that has it mapped. Functions that return false leave the cause in errno. */
#pragma once

#include "os/live_file.h"
#include "publish/region_section.h"
#include "publish/table_section.h"

typedef struct rs_counter_file {
    const rs_live_file *file;
    rs_region_section regions;
    rs_table_section tables;
    size_t tables_start, weights_start;
    size_t used, size; /* the end of the last entry, and of the file; both 0 while nothing is written */
    uint64_t sequence;
    uint64_t references_sequence; /* lets a reader copy the matrix apart from what each refresh writes */
    uint64_t scan_revision, history_revision;
    bool has_matrix;
    uint64_t news; /* the number of writes that told more than the time */
} rs_counter_file;

/* The counters must be zeroed or closed. Close them after a failure too. */
bool rs_counter_file_open(rs_counter_file *counters, const rs_live_file *file, const rs_heap *heap);
/* After a failure the file is not whole, and its sequence says so: close it. */
bool rs_counter_file_write(rs_counter_file *counters, const rs_snapshot *snapshot, const rs_run *run,
                           bool digested);
void rs_counter_file_close(rs_counter_file *counters);
