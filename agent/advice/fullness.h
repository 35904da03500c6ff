/* How full the heap is, and how well that is known. */
#pragma once

#include "advice/wording.h"
#include "snapshot/snapshot.h"

/* The time from the history's first figure to its last. */
uint64_t rs_watched_ns(const rs_history *history);

/* "about 21 MiB live, 8% of 256 MiB"; the bytes in use where the live ones are not known. */
rs_words rs_fullness_words(const rs_snapshot *snapshot);
