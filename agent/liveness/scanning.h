/* Runs a scan if it fits its limits in time and memory, and says why if it does not. For the agent's thread.
 */
#pragma once

#include "scan/forecast.h"
#include "snapshot/stage.h"

#include <stdatomic.h>

typedef struct rs_scanning {
    jobject thread; /* a global reference to the agent's */
    double cpus;    /* that the JVM may use */
    const _Atomic bool *interrupt;
    rs_forecast forecast;
} rs_scanning;

typedef struct rs_scan_order {
    bool requested;
    bool with_holders;
    uint64_t limit_ns;
    uint64_t frames; /* on all stacks */
    bool last_resort;
} rs_scan_order;

uint64_t rs_scan_predict(const rs_scanning *scanning, const rs_context *context, const rs_scan_order *order);

/* Whether it may start. If not, the snapshot's scan.plan.reason says why. */
bool rs_scan_fits_pause(const rs_scanning *scanning, rs_context *context, const rs_scan_order *order);
bool rs_scan_fits_memory(const rs_scanning *scanning, rs_context *context, const rs_scan_order *order);

/* With no survey under way. Returns whether the results are in the snapshot; else scan.plan.reason says why.
 */
bool rs_scan_run(rs_scanning *scanning, rs_context *context, const rs_scan_order *order);
