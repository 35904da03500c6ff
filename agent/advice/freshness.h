/* Whether the heap's figures are too few, or too old, for an all-clear. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* The next value of advice.settled_until_ns. Only a steady heap is settled: it takes figures to end a rise.
 */
uint64_t rs_settled_until_ns(const rs_snapshot *snapshot);
