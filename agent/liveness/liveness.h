/* Scans that somebody asked for. The other markings run from rs_liveness_stage. */
#pragma once

#include "snapshot/stage.h"

/* Runs a scan on the agent's thread, with or without holders, and puts its results in the snapshot. Refresh
 * the stages before publishing them. Returns NULL, or why there is no result; the text lasts until the next
 * call. */
const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns, bool with_holders);

/* The same with holders, or else without. If neither can be had, the last figures stay. */
void rs_scan_for_black_box(rs_context *context, uint64_t max_pause_ns);

/* Has waste measured as soon as no other survey runs. Returns NULL, or why it cannot be. */
const char *rs_waste_now(rs_context *context);

/* Makes a running scan or survey give up soon. Safe on any thread: the JVM's exit calls it. */
void rs_scan_interrupt(void);
