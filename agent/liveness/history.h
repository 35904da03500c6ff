/* Keeps the snapshot's history within its fixed size. The first point and the latest ones always stay;
 * between them, the gaps grow in proportion to their age. */
#pragma once

#include "snapshot/snapshot.h"

/* Forgets everything but the revision. */
void rs_history_clear(rs_history *history);

/* Adds a point for the snapshot's last marking, with its classes. */
void rs_history_add_marking(rs_snapshot *snapshot);

/* Adds a point for what the collector has left in use at a time, which is no less than what is live. */
void rs_history_add_bound(rs_snapshot *snapshot, uint64_t time_ns, uint64_t live_bytes, uint64_t soft_bytes);

/* Gives the last point, which must exist, the snapshot's holders. */
void rs_history_add_holders(rs_snapshot *snapshot);
