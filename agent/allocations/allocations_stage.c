/* Decides when allocations are sampled: for a time on request, and otherwise while allocations=on. */
#include "allocations/allocation_sampler.h"
#include "allocations/allocations.h"
#include "allocations/site_list.h"
#include "hotspot/heap.h"
#include "hotspot/tlab.h"
#include "os/clock.h"

#include <math.h>

enum { FIRST_RELEASE = 11 };
/* With this many in a list, a site of 5% has a standard error of 4%. */
#define WANTED_SAMPLES 12000.0
#define MOST_SAMPLES_PER_S 1200.0
#define LEAST_SAMPLES_PER_S 50.0
/* Under allocations=on: how long a request's result stays to be read, and the time between two tries. */
#define RESUME_NS (5 * RS_SECOND)
/* How long the sampled objects are followed once sampling has ended. */
#define FOLLOWING_NS (300 * RS_SECOND)
/* Generational ZGC's minor collections keep what a weak JNI reference names, so only this share of its heap
 * is followed in a period. */
#define GENERATIONAL_ZGC_SHARE 0.01

static uint64_t discard_ns; /* 0 unless sampling has ended and its objects are still followed */

static struct schedule {
    uint64_t began_ns, turned_ns; /* the starts of the earlier period and of the present one */
    uint64_t until_ns;            /* of a request; 0 under allocations=on */
    uint64_t window_ns;
    uint64_t resume_ns;
} schedule;

static const char *obstacle(const rs_context *context) {
    const rs_jvm *jvm = &context->snapshot->jvm;
    if (jvm->release < FIRST_RELEASE)
        return "this JVM cannot sample allocations: that needs JDK 11 or later";
    /* Without safe reads, the threads that ran before an attach are unknown, and none of their samples
     * counts. */
    return context->late ? jvm->reads_obstacle : NULL;
}

static void stop_following(rs_context *context) {
    if (discard_ns)
        rs_allocation_sampler_discard(context->jni);
    discard_ns = 0;
}

static uint64_t most_followed_bytes(const rs_jvm *jvm) {
    return jvm->collector == RS_COLLECTOR_ZGC && jvm->generational
               ? (uint64_t)(GENERATIONAL_ZGC_SHARE * (double)jvm->max_heap_bytes)
               : UINT64_MAX;
}

static const char *begin(rs_context *context, uint64_t span_ns) {
    rs_snapshot *snapshot = context->snapshot;
    const rs_heap_shape *shape = rs_heap_get_shape();
    double rate = WANTED_SAMPLES * (double)RS_SECOND / (double)span_ns;
    rs_sampling_plan plan = {.samples_per_s = fmax(LEAST_SAMPLES_PER_S, fmin(rate, MOST_SAMPLES_PER_S)),
                             .expected_bytes_per_s = snapshot->collections.allocation_bytes_per_s,
                             .humongous_bytes = shape ? shape->humongous_bytes : 0,
                             .most_followed_bytes = most_followed_bytes(&snapshot->jvm)};
    stop_following(context);
    rs_tlab_open(snapshot->jvm.release);
    const char *failure = obstacle(context);
    failure = failure ? failure : rs_allocation_sampler_open(context->jvmti, context->jni, &plan);
    rs_feature_set(&snapshot->features, RS_FEATURE_ALLOCATIONS, failure);
    uint64_t now_ns = rs_now_ns();
    schedule = (struct schedule){
        .began_ns = now_ns, .turned_ns = now_ns, .window_ns = span_ns, .resume_ns = now_ns + RESUME_NS};
    if (!failure)
        rs_site_list_clear(&snapshot->allocations);
    snapshot->allocations.active = !failure;
    return failure;
}

static void list_sites(rs_context *context, int64_t timestamp_ms, uint64_t duration_ns) {
    if (!rs_site_list_update(&context->snapshot->allocations, timestamp_ms, duration_ns))
        rs_feature_set(&context->snapshot->features, RS_FEATURE_ALLOCATIONS,
                       "there is no memory for the allocation sites");
}

static void list_until_now(rs_context *context) {
    (void)rs_allocation_sampler_sweep(context->jni);
    list_sites(context, context->snapshot->now_ms, rs_now_ns() - schedule.began_ns);
}

static void go_on_following(rs_context *context) {
    const rs_allocations *listed = &context->snapshot->allocations;
    if (rs_now_ns() >= discard_ns)
        stop_following(context);
    else if (rs_allocation_sampler_sweep(context->jni))
        list_sites(context, listed->timestamp_ms, listed->duration_ns);
}

static void end(rs_context *context) {
    rs_allocation_sampler_close(context->jvmti);
    list_until_now(context);
    discard_ns = rs_now_ns() + FOLLOWING_NS;
    context->snapshot->allocations.active = false;
    context->snapshot->allocations.revision++;
    schedule = (struct schedule){.resume_ns = rs_now_ns() + RESUME_NS};
}

const char *rs_allocations_now(rs_context *context, uint64_t duration_ns) {
    const char *failure = begin(context, duration_ns);
    schedule.until_ns = failure ? 0 : schedule.began_ns + duration_ns;
    return failure;
}

static void start(rs_context *context) {
    schedule = (struct schedule){0};
    rs_feature_set(&context->snapshot->features, RS_FEATURE_ALLOCATIONS, obstacle(context));
}

static void configure(rs_context *context) {
    bool active = context->snapshot->allocations.active;
    if (schedule.until_ns)
        return;
    if (context->options->allocations && (!active || schedule.window_ns != context->options->window_ns))
        (void)begin(context, context->options->window_ns);
    else if (!context->options->allocations && active)
        end(context);
}

static void refresh(rs_context *context) {
    if (schedule.until_ns && context->snapshot->now_ns >= schedule.until_ns)
        end(context);
    /* A call into the JVM would hold the loop until the pause is over. */
    else if (context->snapshot->allocations.active && rs_heap_pause_count() % 2 == 0)
        rs_allocation_sampler_adapt(context->jvmti);
}

static void digest(rs_context *context) {
    uint64_t now_ns = rs_now_ns();
    if (!context->snapshot->allocations.active) {
        go_on_following(context);
        if (context->options->allocations && now_ns >= schedule.resume_ns)
            (void)begin(context, context->options->window_ns);
        return;
    }
    rs_allocation_sampler_weigh_load();
    list_until_now(context);
    if (!schedule.until_ns && now_ns - schedule.turned_ns >= schedule.window_ns / 2) {
        rs_allocation_sampler_turn(context->jni);
        schedule.began_ns = schedule.turned_ns;
        schedule.turned_ns = now_ns;
    }
}

static void stop(rs_context *context) {
    if (context->exiting)
        return;
    if (context->snapshot->allocations.active)
        rs_allocation_sampler_close(context->jvmti);
    rs_allocation_sampler_discard(context->jni);
    discard_ns = 0;
    rs_site_list_clear(&context->snapshot->allocations);
}

static void thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)jni;
    (void)thread;
    rs_allocation_sampler_thread_start();
}

const rs_stage rs_allocations_stage = {.start = start,
                                       .configure = configure,
                                       .refresh = refresh,
                                       .digest = digest,
                                       .stop = stop,
                                       .thread_start = thread_start,
                                       .allocation = rs_allocation_sampler_take};
