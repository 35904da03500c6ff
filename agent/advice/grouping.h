/* Gives each cluster of threads a domain, and predicts what that would change. */
#pragma once

#include "snapshot/snapshot.h"

/* Renews the snapshot's grouping from its window and table. A group keeps the domain that it had unless
 * another is clearly better. pinned has one flag for each thread: those that are set stay where they run. */
void rs_group_threads(rs_snapshot *snapshot, const bool *pinned);

void rs_grouping_free(rs_grouping *grouping);

/* Whether binding the groups would keep enough accesses from crossing domains to be worth it. */
bool rs_grouping_pays(const rs_grouping *grouping);
