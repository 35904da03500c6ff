/* Reads the totals every second, and splits them into parts when they have moved. */
#include "advice/resources.h"
#include "hotspot/address_space.h"
#include "hotspot/direct_memory.h"
#include "hotspot/flags.h"
#include "hotspot/metaspace.h"
#include "memory/causes.h"
#include "memory/parts.h"
#include "memory/trends.h"
#include "os/account.h"
#include "os/clock.h"
#include "os/limits.h"
#include "os/malloc_memory.h"

#include <stdlib.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)
/* The figures are renewed when one has moved by this share, or by the least step of its kind. */
#define LEAST_MOVE_SHARE 0.005
#define LEAST_MOVE_BYTES MIB
#define LEAST_MOVE_THREADS 4
/* The first split has to find the JVM's ranges, which a start-up or a short-lived tool is spared. */
#define FIRST_DELAY (9 * RS_SECOND / 10)
#define SHORTEST_PERIOD (19 * RS_SECOND / 10)
#define LONGEST_PERIOD (60 * RS_SECOND)
/* One part may grow as another shrinks, so a split also comes when nothing has moved, within this share of a
 * CPU. */
#define STEADY_CPU_SHARE 0.00003
/* Other processes in the container move no total of ours. */
#define CONTAINER_PERIOD (10 * RS_SECOND)
/* Splits may use this share of a CPU, and save up this much. */
#define SPLIT_CPU_SHARE 0.002
#define SAVED_CPU_NS (100 * RS_MS)
/* Whatever they have used, one comes when this share of some room has been taken since the last. */
#define PRESSING_SHARE 0.05
/* Netty is looked for whenever malloc has grown by this much, or a quarter. */
#define NETTY_STEP_BYTES (16 * MIB)
enum { METASPACE_SEARCHES = 4 };

/* What is cheap to read. */
typedef struct reading {
    rs_totals totals;
    uint64_t heap_file_bytes;
    rs_gauge container, direct, metaspace;
} reading;

static struct stage {
    reading last; /* behind the snapshot's figures */
    rs_gauge container;
    uint64_t first_ns, container_ns, point_ns, split_ns;
    uint64_t steady_split_ns; /* when the next is due if nothing moves */
    uint64_t paid_until_ns;   /* the CPU time of the splits so far has been earned by then */
    uint64_t malloc_at_netty_search;
    int metaspace_searches;
    bool asked; /* a request is being answered: its split waits for no allowance, and takes none */
} state;

static bool differs(int64_t now, int64_t before, int64_t least) {
    int64_t change = llabs(now - before);
    return change >= least && (double)change >= LEAST_MOVE_SHARE * (double)before;
}

static int64_t own_bytes(const reading *of) {
    return (int64_t)(of->totals.anonymous_bytes + of->heap_file_bytes + of->totals.hugetlb_bytes);
}

static int64_t file_bytes(const reading *of) {
    return (int64_t)(of->totals.file_bytes + (of->heap_file_bytes ? 0 : of->totals.shared_bytes));
}

static bool has_moved(const reading *now, const reading *before) {
    return differs(own_bytes(now), own_bytes(before), LEAST_MOVE_BYTES) ||
           differs(file_bytes(now), file_bytes(before), LEAST_MOVE_BYTES) ||
           differs(now->direct.used, before->direct.used, LEAST_MOVE_BYTES) ||
           differs(now->metaspace.used, before->metaspace.used, LEAST_MOVE_BYTES) ||
           differs((int64_t)now->totals.threads, (int64_t)before->totals.threads, LEAST_MOVE_THREADS);
}

static bool is_pressing(const rs_memory *memory, const reading *now, const reading *before) {
    const int64_t taken[RS_RESOURCES] = {
        [RS_RESOURCE_DIRECT] = now->direct.used - before->direct.used,
        [RS_RESOURCE_METASPACE] = now->metaspace.used - before->metaspace.used,
        [RS_RESOURCE_THREADS] = (int64_t)(now->totals.threads - before->totals.threads),
        [RS_RESOURCE_NATIVE] = own_bytes(now) - own_bytes(before)};
    for (rs_resource resource = RS_RESOURCE_DIRECT; resource <= RS_RESOURCE_NATIVE; resource++) {
        if ((double)taken[resource] > PRESSING_SHARE * rs_room_of(memory, resource).amount)
            return true;
    }
    return false;
}

static rs_gauge read_container(void) {
    rs_memory_limit group;
    return rs_memory_limit_find(&group)
               ? (rs_gauge){(int64_t)group.used_bytes, (int64_t)group.limit_bytes, "the container's limit"}
               : RS_UNKNOWN_GAUGE;
}

static void look_for_counts(rs_context *context, const rs_split *split) {
    uint64_t grown = state.malloc_at_netty_search / 4 + NETTY_STEP_BYTES;
    if (split->bytes[RS_PART_MALLOC] >= state.malloc_at_netty_search + grown) {
        state.malloc_at_netty_search = split->bytes[RS_PART_MALLOC];
        rs_direct_memory_find_netty(context->jvmti, context->jni);
    }
}

static void split_into_parts(rs_context *context, reading *now) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory *memory = &snapshot->memory;
    if (now->metaspace.used < 0 && state.metaspace_searches++ < METASPACE_SEARCHES)
        rs_metaspace_open(snapshot->jvm.release);
    rs_address_space_open(&snapshot->jvm);
    uint64_t began_ns = rs_thread_cpu_ns();
    rs_split split;
    const char *failure = rs_split_measure(&split);
    rs_feature_set(&snapshot->features, RS_FEATURE_MEMORY, failure);
    look_for_counts(context, &split);
    if (!failure)
        now->totals = split.totals;
    split.totals = now->totals;
    now->heap_file_bytes = split.heap_file_bytes;
    now->metaspace = rs_metaspace_gauge();
    now->direct = rs_direct_memory_gauge(context->jvmti, context->jni);

    uint64_t max_heap = snapshot->jvm.max_heap_bytes;
    const rs_counts counts = {max_heap, now->direct.used, rs_account_held(), now->metaspace.used >= 0};
    int64_t parts[RS_PART_COUNT];
    memory->resident_bytes = rs_parts_of(&split, !failure, &counts, parts);
    for (rs_part part = 0; part <= RS_PART_OTHER; part++)
        memory->parts[part].resident_bytes = parts[part];
    /* Without a split, the least that can be to come. Huge pages are set aside, and charged to no container.
     */
    uint64_t heap = failure ? memory->resident_bytes : (uint64_t)parts[RS_PART_HEAP];
    memory->heap_to_come_bytes = heap < max_heap && !now->totals.hugetlb_bytes ? max_heap - heap : 0;
    memory->swapped_bytes = now->totals.swapped_bytes;

    uint64_t earliest_ns = snapshot->now_ns - (uint64_t)(SAVED_CPU_NS / SPLIT_CPU_SHARE);
    if ((int64_t)(state.paid_until_ns - earliest_ns) < 0 || !state.split_ns)
        state.paid_until_ns = earliest_ns;
    double cost_ns = (double)(rs_thread_cpu_ns() - began_ns);
    state.steady_split_ns = snapshot->now_ns + LONGEST_PERIOD + (uint64_t)(cost_ns / STEADY_CPU_SHARE);
    state.paid_until_ns += state.asked ? 0 : (uint64_t)(cost_ns / SPLIT_CPU_SHARE);
    if ((int64_t)(state.paid_until_ns - snapshot->now_ns) > (int64_t)LONGEST_PERIOD)
        state.paid_until_ns = snapshot->now_ns + LONGEST_PERIOD;
    state.split_ns = snapshot->now_ns;
}

static void set_gauges(rs_memory *memory, const reading *now) {
    int64_t from_malloc = memory->parts[RS_PART_MALLOC].resident_bytes;
    uint64_t spare = rs_spare_memory();
    memory->spare_bytes = spare == RS_NO_LIMIT ? RS_UNKNOWN : (int64_t)spare;
    memory->resources[RS_RESOURCE_CONTAINER].gauge = now->container;
    memory->resources[RS_RESOURCE_DIRECT].gauge = now->direct;
    memory->resources[RS_RESOURCE_METASPACE].gauge = now->metaspace;
    rs_gauge *threads = &memory->resources[RS_RESOURCE_THREADS].gauge;
    threads->used = (int64_t)now->totals.threads;
    uint64_t most_threads = rs_thread_limit(now->totals.threads, &threads->limit_name);
    threads->limit = most_threads == RS_NO_LIMIT ? RS_UNKNOWN : (int64_t)most_threads;
    memory->resources[RS_RESOURCE_NATIVE].gauge =
        (rs_gauge){from_malloc < 0 ? RS_UNKNOWN : from_malloc + memory->parts[RS_PART_OTHER].resident_bytes,
                   RS_UNKNOWN, NULL};
    if (now->direct.limit >= 0)
        memory->parts[RS_PART_DIRECT].limit_bytes = now->direct.limit;
}

/* Returns whether there are new figures. */
static bool renew(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory *memory = &snapshot->memory;
    uint64_t now_ns = snapshot->now_ns;
    reading now = {.heap_file_bytes = rs_split_heap_file_bytes(), .metaspace = rs_metaspace_gauge()};
    if (!rs_totals_read(&now.totals)) {
        rs_feature_set(&snapshot->features, RS_FEATURE_MEMORY, "/proc/self/status does not give RssAnon");
        return false;
    }
    now.direct = rs_direct_memory_gauge(context->jvmti, context->jni);
    bool moved = now_ns >= state.steady_split_ns || has_moved(&now, &state.last);
    if (moved && state.split_ns && !state.asked && (int64_t)(now_ns - state.paid_until_ns) < 0 &&
        !is_pressing(memory, &now, &state.last))
        return false;
    if (moved)
        split_into_parts(context, &now);
    bool point_due = now_ns - state.point_ns >= SHORTEST_PERIOD;
    bool unsettled = point_due && (state.point_ns < state.split_ns || !rs_memory_is_steady(memory));
    if (moved ||
        now_ns - state.container_ns >= (state.container.limit >= 0 ? CONTAINER_PERIOD : LONGEST_PERIOD)) {
        state.container = read_container();
        state.container_ns = now_ns;
    }
    now.container = state.container;
    bool container_moved = differs(now.container.used, state.last.container.used, LEAST_MOVE_BYTES) ||
                           now.container.limit != state.last.container.limit;
    if (!moved && !container_moved && !unsettled && now_ns - state.point_ns < LONGEST_PERIOD)
        return false;
    if (moved)
        state.last = now;
    state.last.container = now.container;
    if (moved || container_moved)
        set_gauges(memory, &state.last);
    memory->timestamp_ms = snapshot->now_ms;
    if (point_due) {
        rs_memory_add_point(memory, (double)now_ns / RS_SECOND);
        memory->clock_origin_ms = snapshot->now_ms - (int64_t)(now_ns / RS_MS);
        state.point_ns = now_ns;
    }
    return true;
}

static void digest(rs_context *context) {
    rs_memory *memory = &context->snapshot->memory;
    if (context->snapshot->now_ns < state.first_ns)
        return;
    uint64_t began_ns = rs_thread_cpu_ns();
    memory->revision += renew(context);
    state.asked = false;
    rs_causes_follow(context);
    memory->cpu_ns += rs_thread_cpu_ns() - began_ns;
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory *memory = &snapshot->memory;
    state.first_ns = context->late ? 0 : snapshot->now_ns + FIRST_DELAY;
    memory->part_count = RS_PART_COUNT;
    memory->allocator = rs_allocator_name();
    memory->explicit_gc_disabled = rs_flag("DisableExplicitGC", 0);
    for (rs_part part = 0; part <= RS_PART_OTHER; part++)
        memory->parts[part].limit_bytes = RS_UNKNOWN;
    memory->parts[RS_PART_HEAP].limit_bytes = (int64_t)snapshot->jvm.max_heap_bytes;
    memory->parts[RS_PART_METASPACE].limit_bytes = rs_metaspace_limit();
    int64_t direct_limit = rs_flag("MaxDirectMemorySize", 0);
    memory->parts[RS_PART_DIRECT].limit_bytes =
        direct_limit ? direct_limit : (int64_t)snapshot->jvm.max_heap_bytes;
    memory->parts[RS_PART_CODE].limit_bytes = rs_flag("ReservedCodeCacheSize", RS_UNKNOWN);
}

static void configure(rs_context *context) {
    (void)context;
    state.asked = state.split_ns != 0;
}

static void stop(rs_context *context) {
    if (context->exiting)
        return;
    rs_causes_stop(context);
    rs_direct_memory_close(context->jni);
    state = (struct stage){0};
    memset(&context->snapshot->memory, 0, sizeof context->snapshot->memory);
}

const rs_stage rs_memory_stage = {.start = start, .configure = configure, .digest = digest, .stop = stop};
