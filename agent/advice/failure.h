/* The verdict after an OutOfMemoryError. */
#pragma once

#include "snapshot/snapshot.h"

/* Fills in an empty verdict for a snapshot that has seen such an error. */
void rs_explain_failure(const rs_snapshot *snapshot, rs_verdict *verdict);
