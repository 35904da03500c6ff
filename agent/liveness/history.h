/* Keeps the snapshot's history within its fixed size. The first point and the latest ones always stay;
 * between them, the gaps grow in proportion to their age. */
#pragma once

#include "snapshot/snapshot.h"

/* Forgets everything but the revision. */
void rs_history_clear(rs_history *history);

/* Adds a point for the snapshot's last marking, with its classes. */
void rs_history_add_marking(rs_snapshot *snapshot);

/* Gives the last point, which must exist, the snapshot's holders. */
void rs_history_add_holders(rs_snapshot *snapshot);
