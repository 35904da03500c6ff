/* Where the objects that each holder retains were allocated. The allocation sampler follows its samples by
 * weak references, and a marking tells which holders retain each. */
#pragma once

#include "hotspot/marking.h"
#include "mark/retention.h"
#include "snapshot/snapshot.h"

typedef struct rs_held_samples rs_held_samples;

/* On the agent's thread, before a marking with holders: copies the references for it. A survey's thread must
 * never take the sampler's lock, since the application's threads would wait for it. */
void rs_sites_prepare(const rs_snapshot *snapshot);
/* While no marking runs: drops a copy that none has taken. */
void rs_sites_forget(void);

/* On the marking's thread: takes that copy, and notes who retains each sample. NULL if there is none. */
rs_held_samples *rs_sites_label(const rs_marking *marking, const rs_retention *retention);

/* On the agent's thread: gives the snapshot's holders, which are those of that marking, their sites. */
void rs_sites_assign(rs_snapshot *snapshot, const rs_held_samples *samples);

void rs_held_samples_free(rs_held_samples *samples);
void rs_sites_free(rs_holder_sites *sites);
