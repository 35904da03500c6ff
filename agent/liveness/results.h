/* Brings what a marking found into the snapshot, and takes it out again as the collector moves things. */
#pragma once

#include "hotspot/marking.h"
#include "snapshot/snapshot.h"

/* It keeps the results until rs_results_take. One marking at a time may use it. */
extern const rs_marking_sink rs_results_sink;

/* For the agent's thread. Returns whether there were new live bytes; the caller then fills in their times. */
bool rs_results_take(rs_snapshot *snapshot);

/* After each refresh of the regions; read_since if it came after the results. */
void rs_results_expire(rs_snapshot *snapshot, bool read_since);

/* With no marking under way. */
void rs_results_clear(rs_snapshot *snapshot);
