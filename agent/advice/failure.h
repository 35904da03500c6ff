/* The verdict after an OutOfMemoryError. */
#pragma once

#include "snapshot/snapshot.h"

/* At each digest, after the ranking: explains a new error while the figures of its time are still there. */
void rs_follow_failure(rs_snapshot *snapshot);

/* Fills in an empty verdict for a snapshot that has seen such an error. */
void rs_explain_failure(const rs_snapshot *snapshot, rs_verdict *verdict);
