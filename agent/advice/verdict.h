/* From a snapshot to its findings and its one answer. Pure. */
#pragma once

#include "advice/ranking.h"

/* Renews the snapshot's advice and its verdict. */
void rs_advise(rs_ranking *ranking, rs_snapshot *snapshot);
