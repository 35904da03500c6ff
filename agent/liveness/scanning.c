#include "liveness/scanning.h"

#include "liveness/activity.h"
#include "liveness/results.h"
#include "os/account.h"
#include "os/clock.h"
#include "scan/pause.h"

#include <inttypes.h>

/* The most that the JVM may allocate to report the stacks, where we can read them ourselves instead. */
#define REPORT_BYTES (UINT64_C(12) << 20)

static rs_load load_of(const rs_scanning *scanning, const rs_context *context, const rs_scan_order *order) {
    const rs_snapshot *snapshot = context->snapshot;
    uint32_t workers = scanning->cpus < 1                ? 1
                       : scanning->cpus > RS_MAX_WORKERS ? RS_MAX_WORKERS
                                                         : (uint32_t)scanning->cpus;
    if (context->options->workers && context->options->workers < workers)
        workers = context->options->workers;
    rs_load load = {.now_ns = snapshot->now_ns,
                    .bytes = rs_weighted_bytes(&snapshot->heap),
                    .threads = rs_thread_count(),
                    .frames = order->frames,
                    .workers = workers,
                    .with_holders = order->with_holders,
                    .with_roots = true,
                    .revokes_locks = snapshot->jvm.release < 17};
    bool cheap = load.revokes_locks || rs_forecast_jvm_bytes(&load) <= REPORT_BYTES;
    load.with_roots = order->requested && cheap;
    return load;
}

uint64_t rs_scan_predict(const rs_scanning *scanning, const rs_context *context, const rs_scan_order *order) {
    rs_load load = load_of(scanning, context, order);
    return rs_forecast_pause(&scanning->forecast, &load);
}

static uint64_t whole_ms(uint64_t nanoseconds) {
    return (nanoseconds + RS_MS - 1) / RS_MS;
}

static void explain_limit(rs_scan_plan *plan, const char *what, const rs_scan_order *order,
                          uint64_t needed_ns) {
    uint64_t limit_ms = order->limit_ns / RS_MS;
    const char *option = order->requested ? "--max-pause " : "pause=";
    if (needed_ns > order->limit_ns)
        (void)snprintf(plan->reason, sizeof plan->reason,
                       "%s: it would pause the JVM for about %" PRIu64 " ms, over the limit of %" PRIu64
                       " ms; allow it with %s%" PRIu64 "ms",
                       what, whole_ms(needed_ns), limit_ms, option, whole_ms(2 * needed_ns) + 10);
    else
        (void)snprintf(plan->reason, sizeof plan->reason,
                       "%s: it reached the limit of %" PRIu64
                       " ms because the JVM was held up; try again, or allow more with %s%" PRIu64 "ms",
                       what, limit_ms, option, 2 * limit_ms + 10);
}

bool rs_scan_fits_pause(const rs_scanning *scanning, rs_context *context, const rs_scan_order *order) {
    uint64_t predicted = rs_scan_predict(scanning, context, order);
    if (predicted > order->limit_ns)
        explain_limit(&context->snapshot->scan.plan,
                      order->requested ? "the scan did not start" : "no automatic scan", order, predicted);
    return predicted <= order->limit_ns;
}

/* What the JVM itself allocates for a scan is in no account, and cannot be stopped. */
bool rs_scan_fits_memory(const rs_scanning *scanning, rs_context *context, const rs_scan_order *order) {
    rs_scan_plan *plan = &context->snapshot->scan.plan;
    rs_load load = load_of(scanning, context, order);
    uint64_t needed = rs_marking_needs(context->snapshot->heap.used_bytes, order->with_holders) +
                      2 * rs_forecast_jvm_bytes(&load);
    uint64_t spare = rs_account_review();
    if (needed > spare)
        (void)snprintf(plan->reason, sizeof plan->reason,
                       "%s needs %" PRIu64 " MiB to spare, and there are %" PRIu64,
                       order->with_holders ? "measuring the holders" : "marking the heap", (needed >> 20) + 1,
                       spare >> 20);
    return needed <= spare;
}

static void explain_failure(rs_scanning *scanning, rs_scan_plan *plan, const rs_scan_order *order,
                            const rs_load *load, const rs_pause *pause, const char *failure) {
    plan->abandoned += pause->total_stall_ns != 0;
    if (!pause->out_of_time) {
        (void)snprintf(plan->reason, sizeof plan->reason, "the scan gave up: %s", failure);
        return;
    }
    uint64_t marking_ns = rs_whole_marking_ns(load, pause->marking_ns, pause->marked_bytes);
    uint64_t needed_ns = pause->stall_ns - pause->marking_ns + marking_ns;
    if (needed_ns > rs_forecast_pause(&scanning->forecast, load))
        rs_forecast_learn(&scanning->forecast, load, needed_ns, marking_ns);
    explain_limit(plan, "the scan gave up", order, needed_ns);
}

bool rs_scan_run(rs_scanning *scanning, rs_context *context, const rs_scan_order *order) {
    rs_scan *scan = &context->snapshot->scan;
    rs_load load = load_of(scanning, context, order);
    rs_pause pause = {.requested = order->requested,
                      .after_collector = order->last_resort,
                      .with_roots = load.with_roots,
                      .plan = {.workers = load.workers,
                               .with_holders = order->with_holders,
                               .interrupt = scanning->interrupt},
                      .limit_ns = order->limit_ns,
                      .leaving_ns = rs_forecast_overhead(&scanning->forecast, &load) / 2,
                      .thread = scanning->thread,
                      .sink = rs_results_sink};
    uint64_t began = rs_now_ns();
    const char *failure = rs_pause_scan(context, &pause);
    if (rs_results_take(context->snapshot)) {
        scan->requested = order->requested;
        scan->pause_ns = pause.total_stall_ns;
        scan->duration_ns = rs_now_ns() - began;
        scan->plan.scans++;
    }
    if (failure) {
        explain_failure(scanning, &scan->plan, order, &load, &pause, failure);
        return false;
    }
    rs_forecast_learn(&scanning->forecast, &load, pause.stall_ns, pause.marking_ns);
    scan->plan.reason[0] = '\0';
    return true;
}
