/* What the findings about placement have in common. */
#pragma once

#include "advice/wording.h"
#include "snapshot/snapshot.h"
#include "text/json.h"

/* Opens a finding's evidence with what they all state: the usable nodes, UseNUMA and the samples. */
rs_json rs_evidence_open(const rs_snapshot *snapshot, rs_finding *finding);

/* The share of all the window's samples that these are, which weighs an effect by time. */
double rs_time_share(const rs_snapshot *snapshot, uint64_t samples);

/* How far so many samples can be trusted. A plan for another machine is never certain. */
rs_confidence rs_confidence_of(const rs_placement *placement, uint64_t samples);

/* The kernel's numbers of the homes. */
rs_ids rs_home_ids(const rs_topology *topology);
