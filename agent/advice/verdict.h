/* The one answer, from a snapshot whose findings have been ranked. Pure. */
#pragma once

#include "snapshot/snapshot.h"

rs_verdict rs_verdict_of(const rs_snapshot *snapshot);
