/* Gives advice/ what it needs from the kernel, and carries its plans out under apply=. */
#include "advice/grouping.h"
#include "advice/planner.h"
#include "advice/policy.h"
#include "os/clock.h"
#include "os/libnuma.h"
#include "os/log.h"
#include "placement/binder.h"
#include "placement/locator.h"
#include "placement/machine.h"
#include "placement/mover.h"
#include "snapshot/stage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A cpuset or an affinity can be changed from outside at any time. */
#define PROBE_PERIOD (10 * RS_SECOND)

/* Static, so that advice needs no allocation to say that memory ran out. Untouched parts cost nothing. */
static rs_mover mover;
static rs_binder binder;
static rs_machine machine;
static rs_topology topology;

static struct {
    rs_planner *planner; /* NULL while there is no topology */
    rs_locator locator;
    int move_error; /* with which the kernel forbade a move */
    uint64_t probed_ns, acted_ns;
    uint64_t cpu_ns, cpu_read_ns;
} state;

static void drop_machine(rs_snapshot *snapshot) {
    rs_placement *placement = &snapshot->placement;
    rs_mover_release(&mover, &placement->applied, &snapshot->heap, true);
    rs_binder_release(&binder, &placement->applied);
    rs_grouping_free(&placement->grouping);
    rs_planner_destroy(state.planner, placement);
    state.planner = NULL;
}

static void follow_machine(rs_context *context) {
    rs_placement *placement = &context->snapshot->placement;
    state.probed_ns = context->snapshot->now_ns;
    rs_machine now;
    if (!rs_machine_probe(&now, context->options)) {
        drop_machine(context->snapshot);
        (void)snprintf(placement->problem, sizeof placement->problem, "cannot read the CPU mask: %s",
                       rs_error_text(errno));
        return;
    }
    placement->interleaved = now.interleaved;
    machine.no_pages = now.no_pages;
    if (state.planner && rs_machine_same(&now, &machine))
        return;
    drop_machine(context->snapshot);
    machine = now;
    if (!rs_machine_topology(&machine, &topology, placement->problem, sizeof placement->problem))
        return;
    placement->has_libnuma = topology.home_count > 1 && rs_libnuma_loaded();
    binder.topology = &topology;
    binder.allowed = &machine.allowed;
    binder.contested = 0;
    state.planner = rs_planner_create(context->snapshot, &topology);
    if (!state.planner)
        (void)snprintf(placement->problem, sizeof placement->problem, "no memory for the placement table");
}

static void locate_pages(rs_snapshot *snapshot) {
    rs_placement *placement = &snapshot->placement;
    char refusal[128];
    const char *reason = state.planner ? machine.no_pages : placement->problem;
    if (!reason && !rs_locate_some(&state.locator, &placement->demand, state.planner->pages)) {
        (void)snprintf(refusal, sizeof refusal, "the kernel refuses move_pages: %s", rs_error_text(errno));
        reason = refusal;
    }
    if (reason && placement->pages_known && state.planner)
        memset(state.planner->pages, 0, (size_t)snapshot->heap.count * topology.node_count);
    placement->pages_known = !reason;
    rs_feature_set(&snapshot->features, RS_FEATURE_PAGES, reason);
}

static const char *why_memory_stays(const rs_snapshot *snapshot, char *text, size_t size) {
    if (snapshot->jvm.use_numa)
        return "-XX:+UseNUMA is in effect, so memory is left to the collector";
    if (snapshot->jvm.remaps_pages)
        return "the collector maps its pages to new addresses as it goes, so its memory is not moved";
    if (!snapshot->placement.pages_known)
        return snapshot->features.reason[RS_FEATURE_PAGES];
    if (!state.move_error)
        return NULL;
    (void)snprintf(text, size,
                   "the kernel refuses to bind memory: %s; in a container that takes CAP_SYS_NICE",
                   rs_error_text(state.move_error));
    return text;
}

static void decide_what_may_move(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_placement *placement = &snapshot->placement;
    unsigned apply = state.planner && !topology.foreign ? context->options->apply : 0;
    char text[160];
    const char *reason =
        context->options->apply & RS_APPLY_MEMORY ? why_memory_stays(snapshot, text, sizeof text) : NULL;
    rs_feature_set(&snapshot->features, RS_FEATURE_APPLY, reason);
    placement->moving_memory = (apply & RS_APPLY_MEMORY) && !reason;
    placement->moving_threads = apply & RS_APPLY_THREADS;
    if (!placement->moving_memory)
        rs_mover_release(&mover, &placement->applied, &snapshot->heap, true);
    if (!placement->moving_threads && binder.count)
        rs_binder_release(&binder, &placement->applied);
}

/* A peak that fades over a window. */
static void measure_cpu(rs_placement *placement, uint64_t now_ns) {
    if (now_ns - state.cpu_read_ns < RS_SECOND / 2)
        return;
    double elapsed = (double)(now_ns - state.cpu_read_ns);
    uint64_t cpu_ns = rs_process_cpu_ns();
    double busy = state.cpu_ns ? (double)(cpu_ns - state.cpu_ns) / elapsed : 0;
    double faded = placement->busy_cpus / (1 + elapsed / (double)placement->window_ns);
    placement->busy_cpus = busy > faded ? busy : faded;
    state.cpu_ns = cpu_ns;
    state.cpu_read_ns = now_ns;
}

static void group_threads(rs_snapshot *snapshot) {
    bool *pinned = calloc(snapshot->threads.count + 1, sizeof *pinned);
    if (pinned) {
        rs_binder_survey(&binder, &snapshot->threads, &snapshot->access, pinned);
        rs_group_threads(snapshot, pinned);
    } else {
        rs_grouping_free(&snapshot->placement.grouping);
    }
    free(pinned);
}

/* Threads go first, and memory a window later: its plan is only as good as the threads' places. */
static void act(rs_snapshot *snapshot) {
    rs_placement *placement = &snapshot->placement;
    if (snapshot->now_ns - state.acted_ns < placement->window_ns || placement->applied.regions_pending)
        return;
    bool acted = placement->moving_threads && rs_grouping_pays(&placement->grouping) &&
                 rs_binder_take(&binder, snapshot);
    if (!acted && placement->moving_memory && (!placement->automatic || placement->plan_gain > 0))
        acted = placement->demand.total >= RS_TRIAL_SAMPLES && rs_mover_take(&mover, placement);
    if (!acted)
        return;
    state.acted_ns = snapshot->now_ns;
    placement->applied.rounds++;
    rs_planner_forget(state.planner, placement);
}

static void start(rs_context *context) {
    state.acted_ns = context->snapshot->now_ns;
}

static void configure(rs_context *context) {
    rs_placement *placement = &context->snapshot->placement;
    rs_policy policy = rs_policy_named(context->options->policy);
    if (policy != RS_POLICY_COUNT)
        placement->policy = policy;
    else if (!placement->automatic)
        placement->policy = placement->scored_samples ? rs_policy_choose(placement->scores, RS_POLICY_LOCAL)
                                                      : RS_POLICY_LOCAL;
    placement->automatic = policy == RS_POLICY_COUNT;
    placement->window_ns = context->options->window_ns;
    if (!(context->options->apply & RS_APPLY_MEMORY)) {
        state.move_error = 0;
        placement->moving_memory = false;
    }
    placement->moving_threads &= (context->options->apply & RS_APPLY_THREADS) != 0;
    if (context->options->apply & RS_APPLY_THREADS)
        (void)(*context->jvmti)
            ->SetEventNotificationMode(context->jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    follow_machine(context);
}

static void refresh(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_placement *placement = &snapshot->placement;
    if (!state.planner)
        return;
    if (placement->moving_threads)
        rs_binder_work(&binder, &placement->applied, snapshot->now_ns);
    if (!placement->moving_memory)
        return;
    rs_mover_release(&mover, &placement->applied, &snapshot->heap, false);
    if (!rs_mover_work(&mover, placement, state.planner->pages, snapshot->now_ns)) {
        state.move_error = errno;
        placement->moving_memory = false;
    }
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_placement *placement = &snapshot->placement;
    if (snapshot->now_ns - state.probed_ns >= PROBE_PERIOD)
        follow_machine(context);
    locate_pages(snapshot);
    decide_what_may_move(context);
    if (state.planner)
        rs_planner_step(state.planner, snapshot);
    if (state.planner && topology.domain_count > 1) {
        measure_cpu(placement, snapshot->now_ns);
        group_threads(snapshot);
    }
    if (state.planner)
        act(snapshot);
}

static void stop(rs_context *context) {
    if (context->exiting)
        return;
    drop_machine(context->snapshot);
    context->snapshot->placement = (rs_placement){0};
    memset(&state, 0, sizeof state);
}

static void thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)jni;
    (void)thread;
    rs_binder_free_child(&binder);
}

const rs_stage rs_placement_stage = {.start = start,
                                     .configure = configure,
                                     .refresh = refresh,
                                     .digest = digest,
                                     .stop = stop,
                                     .thread_start = thread_start};
