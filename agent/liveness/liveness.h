/* Scans that somebody asked for. The automatic ones and the surveys run from rs_liveness_stage. */
#pragma once

#include "snapshot/stage.h"

/* Runs an exact scan on the agent's thread, and brings the snapshot's heap and scan sections up to date.
 * Returns NULL, or why there is no result; the text lasts until the next call. */
const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns, bool with_holders);

/* Makes a running scan or survey give up soon. Safe on any thread: the JVM's exit calls it. */
void rs_scan_interrupt(void);
