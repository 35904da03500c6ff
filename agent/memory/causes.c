#include "memory/causes.h"

#include "advice/finders.h"
#include "advice/resources.h"
#include "advice/trend.h"
#include "hotspot/code.h"
#include "hotspot/defined_classes.h"
#include "hotspot/thread_starts.h"
#include "memory/census.h"
#include "os/clock.h"

#include <math.h>
#include <string.h>

#define CENSUS_PERIOD (4 * RS_SECOND)
#define STEADY_CENSUS_DELAY (30 * RS_SECOND)
#define CENSUS_CPU_SHARE 0.005
#define MOST_GAIN 4 /* a zlib stream counts in full, though most of its pages may be untouched */
#define SUDDEN_SHARE 0.1
#define SUDDEN_THREADS 40
#define FRESH_HOLDERS_MS 15000

/* What a marking found of a resource. */
typedef struct marking {
    uint64_t number; /* of its holders; 0 for none */
    double all, live;
    double older; /* the part of all that is older than the marking, which cannot have missed it */
    double cleaners;
    rs_amounts amounts;
    uint64_t keys[sizeof(rs_amounts) / sizeof(double)]; /* of their names; 0 in unused places */
} marking;

static struct causes {
    rs_census classes, loaders, threads;
    uint64_t next_census_ns;
    marking latest[RS_RESOURCES], before_rise[RS_RESOURCES];
} state;

/* A sudden gain is looked into before its trend is known, so that the first word of it has names. For
 * threads, which are cheap to count, a small one will do. */
static bool rises(const rs_memory *memory, rs_resource resource) {
    const rs_series *series = &memory->resources[resource].series;
    if (!series->count)
        return false;
    double gain = rs_series_gain(series, series->seconds[series->count - 1] - RS_TREND_SECONDS);
    return memory->resources[resource].trend.state >= RS_TREND_RISING ||
           (resource == RS_RESOURCE_METASPACE && gain > SUDDEN_SHARE * rs_room_of(memory, resource).amount) ||
           (resource == RS_RESOURCE_THREADS && gain >= SUDDEN_THREADS);
}

/* Near its limit a resource is counted even without a rise. There is then no baseline, and all is a gain. */
static bool prepare_census(const rs_memory *memory, rs_resource resource, rs_census *census) {
    bool wanted = rises(memory, resource) || rs_is_nearly_used_up(memory, resource);
    if (!wanted)
        rs_census_clear(census);
    census->has_baseline |= wanted && !rises(memory, resource);
    return wanted;
}

static void add_loader(const char *name, void *argument) {
    (void)argument;
    rs_census_add(&state.loaders, name);
}

static void add_class(const char *name, void *argument) {
    (void)argument;
    rs_census_add(&state.classes, name);
}

static void count_classes(rs_memory *memory) {
    prepare_census(memory, RS_RESOURCE_METASPACE, &state.loaders);
    bool counted = prepare_census(memory, RS_RESOURCE_METASPACE, &state.classes) &&
                   rs_visit_defined_classes(&(rs_class_visitor){add_loader, add_class, NULL});
    memory->classes = counted ? rs_census_finish(&state.classes) : (rs_name_group){0};
    memory->loaders = counted ? rs_census_finish(&state.loaders) : (rs_name_group){0};
}

/* Only the start of a thread that is still running, and is of the kind that multiplies, says anything. */
static void note_starter(const rs_thread_start *start, void *argument) {
    rs_snapshot *snapshot = argument;
    rs_memory *memory = &snapshot->memory;
    const rs_thread *thread = rs_threads_find(&snapshot->threads, start->tid);
    char pattern[RS_NAME_SIZE];
    if (!thread)
        return;
    rs_name_pattern(thread->name, pattern);
    if (strcmp(pattern, memory->threads.pattern) != 0)
        return;
    memory->starter_depth = 0;
    for (uint32_t i = 0; i < start->depth; i++)
        memory->starter_depth +=
            rs_method_name(start->methods[i], memory->starter[memory->starter_depth], RS_NAME_SIZE);
}

static void count_threads(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory *memory = &snapshot->memory;
    bool wanted = prepare_census(memory, RS_RESOURCE_THREADS, &state.threads);
    for (uint32_t i = 0; wanted && i < snapshot->threads.count; i++)
        rs_census_add(&state.threads, snapshot->threads.list[i].name);
    rs_name_group leader = wanted ? rs_census_finish(&state.threads) : (rs_name_group){0};
    if (strcmp(leader.pattern, memory->threads.pattern) != 0)
        memory->starter_depth = 0;
    memory->threads = leader;
    rs_thread_starts_take(note_starter, snapshot);
    rs_thread_starts_watch(context->vm,
                           rises(memory, RS_RESOURCE_THREADS) && !memory->starter_depth && rs_code_open());
}

static void note_marking(const rs_snapshot *snapshot, rs_resource resource, marking *into) {
    const rs_scan *scan = &snapshot->scan;
    const rs_holders *holders = &scan->holders;
    into->number = holders->number;
    if (resource == RS_RESOURCE_METASPACE) {
        into->older = into->all = scan->repeated_loaders.all_classes;
        into->live = scan->repeated_loaders.live_classes;
    } else {
        double used = (double)snapshot->memory.resources[resource].gauge.used;
        into->older = fmin(into->all, used);
        into->all = used;
        into->live = resource == RS_RESOURCE_DIRECT ? (double)holders->native_bytes
                                                    : rs_zlib_bytes(rs_live_zlib_streams(scan));
    }
    into->cleaners = rs_live_cleaners(scan);
    rs_amounts_of(holders, resource, into->amounts);
    memset(into->keys, 0, sizeof into->keys);
    for (uint32_t i = 0; i < holders->count; i++)
        into->keys[i] = rs_finding_key(holders->list[i].name);
    for (uint32_t i = 0; i < holders->shared_count; i++) {
        for (size_t name = 0; name < RS_SHARED_NAMES; name++)
            into->keys[RS_MAX_HOLDERS + i] += rs_finding_key(holders->shared[i].names[name]);
    }
}

static double amount_before(const marking *before, uint64_t key) {
    for (size_t i = 0; key && i < RS_COUNT(before->keys); i++) {
        if (before->keys[i] == key)
            return before->amounts[i];
    }
    return 0;
}

static rs_fate fate_since(const marking *before, const marking *latest) {
    double kept = latest->live - before->live;
    if (latest->all > before->all && 2 * kept >= latest->all - before->all)
        return RS_FATE_KEPT;
    return latest->older > before->all && 2 * kept < latest->older - before->all ? RS_FATE_NOT_KEPT
                                                                                 : RS_FATE_UNKNOWN;
}

/* Compares the latest marking with the last one before the rise was noticed. */
static void compare_markings(rs_snapshot *snapshot, rs_resource resource) {
    const rs_holders *holders = &snapshot->scan.holders;
    rs_watched *watched = &snapshot->memory.resources[resource];
    marking *latest = &state.latest[resource];
    marking *before = &state.before_rise[resource];
    bool is_new = holders->number != latest->number;
    if (is_new)
        note_marking(snapshot, resource, latest);
    bool catches_up =
        before->number != latest->number && (!before->number || !rises(&snapshot->memory, resource));
    if (catches_up)
        *before = *latest;
    if (!is_new && !catches_up)
        return;
    watched->added = latest->all - before->all;
    watched->fate = fate_since(before, latest);
    watched->cleaners_added = latest->cleaners - before->cleaners;
    for (size_t i = 0; i < RS_COUNT(latest->keys); i++) {
        double gain = latest->amounts[i] - amount_before(before, latest->keys[i]);
        /* Far more than the whole has gained: it was there before, and only went unlisted. */
        watched->gains[i] = gain > MOST_GAIN * watched->added ? 0 : gain;
    }
}

static void follow_markings(rs_snapshot *snapshot) {
    rs_memory *memory = &snapshot->memory;
    const rs_scan *scan = &snapshot->scan;
    bool stale = snapshot->now_ms - scan->holders.timestamp_ms > FRESH_HOLDERS_MS;
    memory->wants_holders =
        stale && (rises(memory, RS_RESOURCE_DIRECT) || rises(memory, RS_RESOURCE_METASPACE) ||
                  rises(memory, RS_RESOURCE_NATIVE));
    compare_markings(snapshot, RS_RESOURCE_NATIVE);
    compare_markings(snapshot, RS_RESOURCE_DIRECT);
    compare_markings(snapshot, RS_RESOURCE_METASPACE);
}

void rs_causes_follow(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory *memory = &snapshot->memory;
    follow_markings(snapshot);
    bool rising = rises(memory, RS_RESOURCE_METASPACE) || rises(memory, RS_RESOURCE_THREADS);
    bool wanted = rising || rs_is_nearly_used_up(memory, RS_RESOURCE_METASPACE) ||
                  rs_is_nearly_used_up(memory, RS_RESOURCE_THREADS) || state.classes.has_baseline ||
                  state.threads.has_baseline;
    if (!wanted || snapshot->now_ns < state.next_census_ns + (rising ? 0 : STEADY_CENSUS_DELAY))
        return;
    uint64_t began_ns = rs_thread_cpu_ns();
    count_classes(memory);
    count_threads(context);
    uint64_t rest_ns = (uint64_t)((double)(rs_thread_cpu_ns() - began_ns) / CENSUS_CPU_SHARE);
    state.next_census_ns = snapshot->now_ns + (rest_ns > CENSUS_PERIOD ? rest_ns : CENSUS_PERIOD);
}

void rs_causes_stop(rs_context *context) {
    rs_thread_starts_watch(context->vm, false);
    rs_census_clear(&state.classes);
    rs_census_clear(&state.loaders);
    rs_census_clear(&state.threads);
    state = (struct causes){0};
}
