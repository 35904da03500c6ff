/* Puts what a marking found into the snapshot, and takes it out again as the collector moves things. */
#pragma once

#include "mark/mark.h"
#include "snapshot/snapshot.h"

/* What a marking's figures are about: each region's epoch, and whether they are to be kept at all. */
typedef struct rs_basis {
    uint32_t epochs[RS_MAX_REGIONS];
    bool kept[RS_MAX_REGIONS];
} rs_basis;

/* Every region, as it is now. */
void rs_basis_take(rs_basis *basis);

/* After a scan that finished, while its classes are still held. objects is by class id. The caller fills in
 * the scan's number, quality and times. False, with the snapshot unchanged, if memory ran out. */
bool rs_results_of_scan(rs_snapshot *snapshot, const rs_mark *mark, const uint64_t *objects,
                        const rs_basis *basis);

/* Takes the matrix over. */
void rs_results_of_survey(rs_snapshot *snapshot, rs_references *matrix, const rs_basis *basis);

/* After each refresh of the regions. */
void rs_results_expire(rs_snapshot *snapshot);

void rs_results_clear(rs_snapshot *snapshot);
