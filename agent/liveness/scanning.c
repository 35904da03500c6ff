#include "liveness/scanning.h"

#include "liveness/memory_budget.h"
#include "liveness/results.h"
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

bool rs_scan_fits(const rs_scanning *scanning, rs_context *context, const rs_scan_order *order) {
    rs_scan_plan *plan = &context->snapshot->scan.plan;
    rs_load load = load_of(scanning, context, order);
    uint64_t predicted = rs_forecast_pause(&scanning->forecast, &load);
    if (predicted > order->limit_ns) {
        explain_limit(plan, order->requested ? "the scan did not start" : "no automatic scan", order,
                      predicted);
        return false;
    }
    rs_memory_budget budget = rs_memory_budget_now(&context->snapshot->heap, rs_forecast_jvm_bytes(&load));
    return rs_memory_suffices(&budget, order->with_holders, plan->reason, sizeof plan->reason);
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
    rs_memory_budget budget = rs_memory_budget_now(&context->snapshot->heap, rs_forecast_jvm_bytes(&load));
    rs_pause pause = {.requested = order->requested,
                      .with_roots = load.with_roots,
                      .plan = {.workers = load.workers,
                               .label_bytes = order->with_holders ? budget.label_bytes : 0,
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
