/* Runs the timers, and keeps the snapshot's access tables up to date with the window of samples. */
#include "hotspot/code.h"
#include "hotspot/fields.h"
#include "hotspot/layout.h"
#include "os/clock.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/sparse.h"
#include "sampling/decode.h"
#include "sampling/rate.h"
#include "sampling/sharing.h"
#include "sampling/summary.h"
#include "snapshot/stage.h"
#include "text/pattern.h"
#include "threads/registry.h"

#include <stdlib.h>
#include <string.h>

/* The lists of fields and classes are made again when one sample in so many is new, or they are this old. */
#define STALE_SHARE 16
#define STALE_NS (5 * RS_SECOND)
/* How long a sample-now lasts. */
#define DETAIL_NS (60 * RS_SECOND)

static struct sampling {
    rs_decoder *decoder; /* NULL while there is no sampling */
    int64_t option;      /* sample= */
    rs_rate rate;
    uint64_t placement_rounds;
    char pattern[RS_PATTERN_SIZE];
    uint64_t since_ns; /* when the window was last empty */
    uint64_t digested_ns;
    bool cut; /* samples were taken out of turn */
    uint64_t threads_revision;
    uint64_t unlisted; /* changes that the lists of fields and classes have not seen */
    uint64_t listed_ns;
} sampling;

static void stop_sampling(rs_snapshot *snapshot) {
    rs_registry_set_period(0);
    rs_sampler_close();
    if (sampling.decoder)
        rs_names_keep(&sampling.decoder->names, NULL);
    rs_sparse_release(sampling.decoder);
    sampling = (struct sampling){0};

    rs_access *access = &snapshot->access;
    free(access->window);
    free(access->fresh);
    free(access->thread_samples);
    *access = (rs_access){.revision = access->revision + 1};
}

static void set_features(rs_features *features, const char *obstacle) {
    rs_feature_set(features, RS_FEATURE_SAMPLING, obstacle);
    rs_feature_set(features, RS_FEATURE_METHODS,
                   obstacle || rs_code_open() ? obstacle : "this JVM does not describe its compiled code");
    rs_feature_set(features, RS_FEATURE_FIELDS,
                   obstacle || (rs_code_open() && rs_layout_is_open() && rs_fields_open())
                       ? obstacle
                       : "this JVM does not describe its fields");
}

static void give_up(rs_snapshot *snapshot, const char *reason) {
    stop_sampling(snapshot);
    set_features(&snapshot->features, reason);
}

static rs_need present_need(const rs_context *context) {
    const rs_options *options = context->options;
    const rs_topology *topology = context->snapshot->placement.topology;
    uint64_t now_ns = rs_now_ns();
    if (rs_probes_step(&sampling.decoder->probes, (uint32_t)(now_ns / RS_MS)))
        return RS_NEED_PAIRS;
    if (context->samples_wanted_ns && now_ns - context->samples_wanted_ns < DETAIL_NS)
        return RS_NEED_DETAIL;
    if (!topology || (topology->home_count < 2 && topology->domain_count < 2))
        return RS_NEED_OVERVIEW;
    return options->apply || topology->foreign ? RS_NEED_DETAIL : RS_NEED_NODES;
}

/* Call it with the buffer drained: those that wait in it are taken to be of the present rate. */
static void follow_need(rs_context *context) {
    rs_decoder *decoder = sampling.decoder;
    rs_access *access = &context->snapshot->access;
    uint32_t hz = access->automatic ? rs_rate_choose(&sampling.rate, present_need(context),
                                                     decoder->sampled_ns, rs_now_ns())
                                    : (uint32_t)sampling.option;
    decoder->sampled_ns = 0;
    if (hz == access->requested_hz)
        return;
    access->requested_hz = hz;
    access->revision++;
    decoder->period_ns = RS_SECOND / hz;
    decoder->sparse = access->automatic && hz < RS_FULL_HZ;
    rs_registry_set_period(decoder->period_ns);
}

/* Returns what stands in the way, or NULL. */
static const char *start_sampling(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (!context->options->sample_hz)
        return "sample=off";
    if (snapshot->jvm.reads_obstacle)
        return snapshot->jvm.reads_obstacle;
    if (snapshot->features.reason[RS_FEATURE_THREADS][0])
        return "this JVM's threads cannot be followed";
    if (snapshot->features.reason[RS_FEATURE_REGIONS][0])
        return "this collector's regions cannot be read";
    sampling.decoder =
        rs_sparse_reserve_with_head(sizeof *sampling.decoder, offsetof(rs_decoder, window.samples));
    if (!sampling.decoder || !rs_sampler_open())
        return "there is no memory for samples";
    if (!rs_signal_claim(rs_sampler_tick))
        return "every real-time signal is in use";

    sampling.decoder->concurrent = snapshot->jvm.concurrent;
    sampling.since_ns = rs_now_ns();
    sampling.option = context->options->sample_hz;
    sampling.placement_rounds = snapshot->placement.applied.rounds;
    snapshot->access.automatic = sampling.option == RS_SAMPLE_AUTO;
    set_features(&snapshot->features, NULL);
    follow_need(context);
    return NULL;
}

static bool is_still_selected(const rs_sample *sample, void *argument) {
    int8_t *verdicts = argument; /* by name: 1 or -1, once it has been matched */
    const char *name = sampling.decoder->names.texts[sample->thread_name];
    if (!verdicts[sample->thread_name])
        verdicts[sample->thread_name] = rs_pattern_matches(sampling.pattern, name ? name : "") ? 1 : -1;
    return sample->chosen || verdicts[sample->thread_name] > 0;
}

/* To reach a container the viewer loads a copy of our files, which it removes as soon as we have loaded. */
static void load(rs_context *context) {
    if (context->late)
        (void)rs_instructions_open();
}

static void configure(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    const rs_options *options = context->options;
    if (!sampling.decoder || sampling.option != options->sample_hz) {
        if (sampling.decoder)
            stop_sampling(snapshot);
        const char *obstacle = start_sampling(context);
        if (obstacle) {
            give_up(snapshot, obstacle);
            return;
        }
    }
    if (snapshot->access.window_ns != options->window_ns) {
        /* A longer window does not bring back what has expired. */
        if (snapshot->access.span_ns)
            sampling.since_ns = snapshot->now_ns - snapshot->access.span_ns;
        snapshot->access.window_ns = options->window_ns;
        sampling.cut = true;
    }
    if (strcmp(sampling.pattern, options->threads) != 0) {
        int8_t verdicts[RS_MAX_NAMES] = {0};
        memcpy(sampling.pattern, options->threads, sizeof sampling.pattern);
        rs_decoder_drain(sampling.decoder, &snapshot->heap);
        rs_window_keep(&sampling.decoder->window, is_still_selected, verdicts);
        sampling.cut = true;
        /* What earlier probes found, and cost, was about other threads. */
        if (sampling.decoder->probes.sparse_samples)
            rs_probes_clear(&sampling.decoder->probes);
    }
    sampling.decoder->probes.window_ms = (uint32_t)(options->window_ns / RS_MS);
}

static void refresh(rs_context *context) {
    if (!sampling.decoder)
        return;
    rs_decoder_drain(sampling.decoder, &context->snapshot->heap);
    if (sampling.decoder->no_decoder) {
        give_up(context->snapshot,
                "libZydis.so.4.0 is neither in the folder regionscope beside the agent nor on the system");
    } else if (!rs_signal_held()) {
        /* Somebody has taken our signal. It is theirs now, and we move to another. */
        rs_registry_set_period(0);
        if (rs_signal_claim(rs_sampler_tick))
            rs_registry_set_period(sampling.decoder->period_ns);
        else
            give_up(context->snapshot, "every real-time signal is in use");
    } else {
        follow_need(context);
    }
}

static void check_timers(rs_snapshot *snapshot) {
    int cause = 0;
    uint32_t untimed = rs_registry_untimed(&cause);
    if (untimed == snapshot->access.untimed_threads)
        return;
    snapshot->access.untimed_threads = untimed;
    snapshot->access.revision++;
    char reason[RS_NAME_SIZE];
    (void)snprintf(reason, sizeof reason, "the kernel gives threads no CPU timer: %s", rs_error_text(cause));
    bool none_timed = untimed && untimed >= snapshot->threads.matched && !snapshot->access.samples;
    rs_feature_set(&snapshot->features, RS_FEATURE_SAMPLING, none_timed ? reason : NULL);
}

/* Returns the number of samples that came or went. */
static uint64_t advance_window(rs_snapshot *snapshot) {
    rs_decoder *decoder = sampling.decoder;
    rs_access *access = &snapshot->access;
    uint64_t now_ns = rs_now_ns();
    uint64_t changes = decoder->arrived + rs_window_expire(&decoder->window, (uint32_t)(now_ns / RS_MS),
                                                           access->window_ns / RS_MS);
    decoder->arrived = 0;
    access->span_ns =
        now_ns - sampling.since_ns < access->window_ns ? now_ns - sampling.since_ns : access->window_ns;
    access->thinning = 1U << decoder->window.thinning_bits;
    access->dropped = decoder->dropped;
    return changes;
}

static bool is_fresh(const rs_sample *sample, void *argument) {
    (void)argument;
    return sample->fresh;
}

static void summarise(rs_snapshot *snapshot) {
    rs_decoder *decoder = sampling.decoder;
    rs_window *window = &decoder->window;
    rs_access *access = &snapshot->access;
    sampling.cut |= rs_decoder_prune(decoder);
    rs_window_weigh(window);
    rs_summarise_touches(window, &snapshot->threads, access);
    rs_summarise_hot(window, &decoder->names, RS_BY_REGION, &access->hot_regions);
    rs_summarise_sharing(window, &decoder->names, access);
    if (sampling.cut || sampling.unlisted * STALE_SHARE >= window->count ||
        snapshot->now_ns - sampling.listed_ns >= STALE_NS) {
        rs_summarise_hot(window, &decoder->names, RS_BY_FIELD, &access->hot_fields);
        rs_summarise_hot(window, &decoder->names, RS_BY_CLASS, &access->hot_classes);
        sampling.unlisted = 0;
        sampling.listed_ns = snapshot->now_ns;
    }
    for (uint32_t i = window->count; i > 0 && window->samples[i - 1].fresh; i--)
        window->samples[i - 1].fresh = false;
    sampling.cut = false;
    sampling.threads_revision = snapshot->threads.revision;
    access->revision++;
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_access *access = &snapshot->access;
    refresh(context); /* the buffer must not wait for a long interval= */
    if (!sampling.decoder)
        return;
    /* Samples from before memory or threads were moved would have them moved again. */
    if (snapshot->placement.applied.rounds > sampling.placement_rounds) {
        rs_window_keep(&sampling.decoder->window, is_fresh, NULL);
        sampling.since_ns = sampling.digested_ns;
        sampling.cut = true;
    }
    sampling.placement_rounds = snapshot->placement.applied.rounds;
    sampling.digested_ns = rs_now_ns();
    sampling.unlisted += advance_window(snapshot);
    access->fresh_count = 0;
    if (rs_decoder_mark_moved(sampling.decoder) || sampling.unlisted || sampling.cut ||
        sampling.threads_revision != snapshot->threads.revision)
        summarise(snapshot);
    check_timers(snapshot);
}

static void stop(rs_context *context) {
    if (context->exiting)
        rs_sampler_close();
    else
        stop_sampling(context->snapshot);
}

const rs_stage rs_sampling_stage = {
    .load = load, .configure = configure, .refresh = refresh, .digest = digest, .stop = stop};
