/* What the schedule needs to know of the JVM at this moment. */
#pragma once

#include "liveness/schedule.h"
#include "snapshot/snapshot.h"

/* Reading the process's CPU time takes longer the more threads it has, so it is left out at most refreshes.
 */
rs_activity rs_activity_now(const rs_snapshot *snapshot, bool with_cpu);
