#include "publish/mirror.h"

#include "hotspot/perf_memory.h"
#include "os/clock.h"
#include "os/live_file.h"
#include "perfdata/codec.h"
#include "publish/names.h"
#include "publish/references.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

/* Making thousands of counters takes the JVM tens of milliseconds, which a short run should not pay. */
#define DELAY (2 * RS_SECOND)
/* It also allocates for each, and in a heap that is fuller than this, each allocation can cost a collection.
 */
#define FULLEST_HEAP 0.8

enum { TIMESTAMP, MAX_REGIONS, REGION_SIZE, STATUS, HEADER_COUNT };
static const char *const HEADER_NAMES[] = {"timestamp", "max_regions", "region_size", "status"};

/* The counters under one prefix. They are made in the order of the fields, as far as there is room. */
typedef struct bank {
    uint32_t made, regions;
    uint64_t *header[HEADER_COUNT];
    uint64_t *words[RS_MAX_REGIONS];
    char *rows[RS_MAX_REGIONS];
} bank;

static const struct naming {
    const char *prefix;
    uint64_t word_mask, status_mask; /* the 2017 protocol has no "live is known" and no "in a pause" */
} NAMINGS[] = {[RS_MIRROR_ON] = {RS_REGIONS_PREFIX, UINT64_MAX, UINT64_MAX},
               [RS_MIRROR_SHENANDOAH] = {"sun.gc.shenandoah.regions.", UINT64_MAX >> 1, RS_STATUS_PAUSE - 1}};

static bank banks[RS_COUNT(NAMINGS)];

static struct {
    uint64_t *version, *sequence, *omitted;
    char *file;
    bank *shown;
    uint64_t opened_ns, scan_revision, scan_number;
} mirror;

void rs_mirror_make_room(jvmtiEnv *jvmti) {
    uint32_t regions = rs_perf_memory_expected_regions(jvmti);
    rs_counter_name longest = rs_region_counter(NAMINGS[RS_MIRROR_SHENANDOAH].prefix, regions, "matrix");
    rs_perf_memory_enlarge(regions * (rs_perf_entry_size(longest.text, 0) +
                                      rs_perf_entry_size(longest.text, rs_matrix_length(regions) + 1)));
}

void rs_mirror_open(const rs_context *context) {
    mirror.opened_ns = context->snapshot->now_ns;
}

static void store(uint64_t *counter, uint64_t value) {
    if (counter && *counter != value)
        *(volatile uint64_t *)counter = value;
}

static void store_text(char *counter, const char *text) {
    if (counter && strcmp(counter, text) != 0)
        memcpy(counter, text, strlen(text) + 1);
}

/* The fences keep the values' stores between the two steps, for readers in other processes. */
static void step_sequence(void) {
    atomic_thread_fence(memory_order_release);
    store(mirror.sequence, *mirror.sequence + 1);
    atomic_thread_fence(memory_order_release);
}

static bool make_common(JNIEnv *jni) {
    return (mirror.version || (mirror.version = rs_perf_memory_add(jni, RS_VERSION_COUNTER, 0))) &&
           (mirror.sequence || (mirror.sequence = rs_perf_memory_add(jni, RS_SEQUENCE_COUNTER, 0))) &&
           (mirror.omitted || (mirror.omitted = rs_perf_memory_add(jni, "regionscope.mirror.omitted", 0))) &&
           (mirror.file || (mirror.file = rs_perf_memory_add(jni, RS_FILE_COUNTER, RS_LIVE_PATH_SIZE)));
}

static bool make_next(JNIEnv *jni, bank *counters, const char *prefix, uint32_t regions) {
    uint32_t index = counters->made;
    if (index < HEADER_COUNT) {
        char name[RS_PERF_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%s%s", prefix, HEADER_NAMES[index]);
        counters->header[index] = rs_perf_memory_add(jni, name, 0);
        return counters->header[index];
    }
    index -= HEADER_COUNT;
    if (index < regions) {
        counters->words[index] = rs_perf_memory_add(jni, rs_region_counter(prefix, index, "data").text, 0);
        return counters->words[index];
    }
    index -= regions;
    counters->rows[index] = rs_perf_memory_add(jni, rs_region_counter(prefix, index, "matrix").text,
                                               rs_matrix_length(regions) + 1);
    return counters->rows[index];
}

/* Makes what is missing, as far as it can, and returns the number of counters that still are. */
static uint32_t complete(JNIEnv *jni, rs_mirror_mode mode, uint32_t regions) {
    bank *counters = &banks[mode];
    counters->regions = regions;
    uint32_t wanted = HEADER_COUNT + 2 * regions;
    while (counters->made < wanted && make_next(jni, counters, NAMINGS[mode].prefix, regions))
        counters->made++;
    return wanted - counters->made;
}

static void fill(rs_mirror_mode mode, const rs_snapshot *snapshot, bool with_rows) {
    const rs_heap *heap = &snapshot->heap;
    bank *counters = &banks[mode];
    store(counters->header[TIMESTAMP], (uint64_t)snapshot->now_ms);
    store(counters->header[MAX_REGIONS], heap->count);
    store(counters->header[REGION_SIZE], heap->region_bytes / 1024);
    store(counters->header[STATUS], heap->status & NAMINGS[mode].status_mask);
    for (uint32_t i = 0; i < heap->count; i++) {
        const rs_region *region = &heap->regions[i];
        store(counters->words[i],
              rs_word_encode(region->used, rs_region_live(snapshot, i), rs_region_flags(snapshot, i)) &
                  NAMINGS[mode].word_mask);
    }
    for (uint32_t i = 0; with_rows && i < heap->count && counters->rows[i]; i++) {
        char row[RS_MAX_REGIONS];
        rs_references_row(row, snapshot, i);
        store_text(counters->rows[i], row);
    }
}

void rs_mirror_withdraw(void) {
    bank *counters = mirror.shown;
    if (!counters)
        return;
    mirror.shown = NULL;
    step_sequence();
    store_text(mirror.file, "");
    for (size_t i = 0; i < HEADER_COUNT; i++)
        store(counters->header[i], 0);
    for (size_t i = 0; i < RS_MAX_REGIONS; i++) {
        store(counters->words[i], 0);
        store_text(counters->rows[i], "");
    }
    step_sequence();
}

static void show(rs_context *context, const char *path) {
    rs_snapshot *snapshot = context->snapshot;
    rs_mirror_mode mode = context->options->mirror;
    uint32_t made_before = banks[mode].made;
    uint32_t omitted = complete(context->jni, mode, snapshot->heap.count);
    char reason[sizeof snapshot->features.reason[0]] = "";
    if (omitted)
        (void)snprintf(reason, sizeof reason,
                       "%" PRIu32 " of %" PRIu32 " counters do not fit in the JVM's PerfDataMemorySize; "
                       "the counter file has them all",
                       omitted, omitted + banks[mode].made);
    rs_feature_set(&snapshot->features, RS_FEATURE_MIRROR, reason);

    step_sequence();
    store(mirror.version, RS_FORMAT_VERSION);
    store(mirror.omitted, omitted);
    store_text(mirror.file, path);
    fill(mode, snapshot,
         !mirror.shown || banks[mode].made != made_before || mirror.scan_revision != snapshot->scan.revision);
    step_sequence();
    mirror.shown = &banks[mode];
    mirror.scan_revision = snapshot->scan.revision;
}

static const char *obstacle(rs_mirror_mode mode, uint32_t regions) {
    if (mode == RS_MIRROR_OFF)
        return "turned off by mirror=off";
    if (!regions || (banks[mode].made && banks[mode].regions != regions))
        return "the regions cannot be read";
    const char *reason = rs_perf_memory_obstacle();
    if (!reason && mode == RS_MIRROR_SHENANDOAH && rs_perf_memory_has_region_counters())
        return "the JVM publishes Shenandoah's region counters itself";
    return reason;
}

static bool has_heap_to_spare(const rs_snapshot *snapshot) {
    return !(snapshot->heap.status & RS_STATUS_PAUSE) &&
           (double)snapshot->heap.used_bytes < FULLEST_HEAP * (double)snapshot->jvm.max_heap_bytes;
}

void rs_mirror_update(rs_context *context, const char *path, rs_occasion occasion) {
    rs_snapshot *snapshot = context->snapshot;
    if (occasion == RS_ON_REFRESH && (!mirror.shown || mirror.scan_number == snapshot->scan.number))
        return;
    mirror.scan_number = snapshot->scan.number;
    rs_mirror_mode mode = context->options->mirror;
    const char *reason = obstacle(mode, snapshot->heap.count);
    if (reason || mirror.shown != &banks[mode])
        rs_mirror_withdraw();
    if (!reason && !mirror.sequence && occasion != RS_ON_REQUEST &&
        snapshot->now_ns - mirror.opened_ns < DELAY)
        return;
    if (!reason && !mirror.sequence && !has_heap_to_spare(snapshot))
        reason = "its counters are made once the heap is less full; the counter file has everything";
    if (!reason && !make_common(context->jni))
        reason = "no room in the JVM's PerfDataMemorySize; the counter file has everything";
    if (reason)
        rs_feature_set(&snapshot->features, RS_FEATURE_MIRROR, reason);
    else
        show(context, path);
}
