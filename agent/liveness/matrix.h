/* The reference matrix in its compact, published form. */
#pragma once

#include "mark/heap_map.h"
#include "mark/totals.h"
#include "snapshot/scan.h"

/* Fills row_start and cells from totals by the map's zones. */
bool rs_matrix_build(rs_references *matrix, const rs_totals *totals, const rs_heap_map *map);

/* Takes the regions that are not kept out, as sources and as targets. Returns whether that changed it. */
bool rs_matrix_restrict(rs_references *matrix, uint32_t regions, const bool *kept);

void rs_matrix_free(rs_references *matrix);
