/* The reference matrix as counters. It can run to megabytes, so it goes to the file without a copy in memory.
 * The writers return the offset after their last entry, or 0 with the cause in errno. */
#pragma once

#include "snapshot/snapshot.h"

/* Writes one target's row and a terminator: rs_matrix_length + 1 bytes at most. Empty without a matrix. */
void rs_references_row(char *text, const rs_snapshot *snapshot, uint32_t to);

/* One entry a region. Their size depends on the number of regions alone. */
size_t rs_references_write_rows(int fd, size_t offset, const rs_snapshot *snapshot);

/* One entry. */
size_t rs_references_write_weights(int fd, size_t offset, const rs_snapshot *snapshot);
