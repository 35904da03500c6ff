/* Follows JNI critical sections: hands the hooks their callbacks, and the table their records. */
#include "hotspot/java_thread.h"
#include "hotspot/native_frame.h"
#include "hotspot/objects.h"
#include "hotspot/waits.h"
#include "jni/ticks.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/sparse.h"
#include "pins/stalls.h"
#include "pins/table.h"
#include "snapshot/stage.h"
#include "threads/registry.h"
#include "threads/selection.h"

#include <pthread.h>

/* After this long, the rate of the ticks is known to a few parts in a million. */
#define CALIBRATION_NS (2 * RS_SECOND)
#define LONG_SECTION_NS (2 * RS_MS)
#define SUSPICIOUS_HOLD_NS (500 * RS_MS)

/* The hooks may be running at any time once they have been in the table, so this is never given back. */
static struct shared {
    rs_timeline timeline;
    rs_thread_records records; /* last, for its list is made writable as it fills */
} * shared;

static rs_pin_sources sources;
/* Its store publishes shared and the table to the event hooks, which load it first. */
static _Atomic bool following;
static const char *reason;
static bool stalled_before;
/* For the records of threads that ended without a word, which two threads may find at once. */
static pthread_mutex_t orphans = PTHREAD_MUTEX_INITIALIZER;

typedef struct moment {
    uint64_t ticks, ns;
} moment;
static moment origin;
static bool calibrated;

/* The tightest of a few tries: the thread may be put aside between the two clocks. */
static moment read_clocks(void) {
    moment best = {0};
    uint64_t tightest = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = rs_ticks();
        uint64_t ns = rs_now_ns();
        uint64_t gap = rs_ticks() - before;
        if (gap < tightest) {
            tightest = gap;
            best = (moment){before + gap / 2, ns};
        }
    }
    return best;
}

static void calibrate(void) {
    if (calibrated)
        return;
    moment now = read_clocks();
    if (now.ticks > origin.ticks && now.ns > origin.ns) {
        sources.tick_ns = (double)(now.ns - origin.ns) / (double)(now.ticks - origin.ticks);
        shared->records.long_ticks = (uint64_t)((double)LONG_SECTION_NS / sources.tick_ns);
    }
    calibrated = now.ns - origin.ns >= CALIBRATION_NS;
}

static void long_section(const rs_long_section *section) {
    rs_timeline_add_section(&shared->timeline, section);
}

static rs_critical_callbacks callbacks = {.tid = rs_java_thread_own_tid,
                                          .frame = rs_native_frame,
                                          .contended = rs_collection_waits,
                                          .long_section = long_section};

static bool reserve(void) {
    if (shared)
        return true;
    shared = rs_sparse_reserve_with_head(sizeof *shared, offsetof(struct shared, records.list));
    if (!shared)
        return false;
    shared->records.make_writable = rs_sparse_open;
    sources = (rs_pin_sources){&shared->records, &shared->timeline, 1};
    origin = read_clocks();
    rs_waits_open();
    if (rs_critical_arrays_are_copied())
        callbacks.locate = rs_handle_address;
    return true;
}

static const char *follow(rs_context *context) {
    if (!rs_native_frame_open(context->jvmti, context->jni))
        return "this JVM's native frames cannot be read";
    if (!reserve() || !rs_pin_table_open())
        return "there is no memory for the records of critical sections";
    if (rs_critical_install(context->jvmti, &shared->records, &callbacks) != JVMTI_ERROR_NONE)
        return "the JVM refused the hooks on its JNI functions";
    following = true;
    return NULL;
}

static void unfollow(rs_context *context) {
    following = false;
    rs_critical_remove(context->exiting ? NULL : context->jvmti);
    if (context->exiting)
        return;
    rs_pin_table_clear(atomic_load(&shared->records.used));
    context->snapshot->pins = (rs_pins){0};
}

static void init(rs_context *context) {
    if (context->options->pins && !following)
        reason = follow(context);
}

static void configure(rs_context *context) {
    if (context->options->pins && !following)
        reason = follow(context);
    else if (!context->options->pins && following)
        unfollow(context);
    rs_feature_set(&context->snapshot->features, RS_FEATURE_PINS,
                   context->options->pins ? reason : "turned off by pins=off");
}

static void refresh(rs_context *context) {
    if (!following)
        return;
    calibrate();
    rs_pin_table_refresh(&sources, context->snapshot);
}

static bool held_suspiciously_long(const rs_pins *pins) {
    for (uint32_t index = 0; index < pins->count; index++)
        if (pins->list[index].holding_ns >= SUSPICIOUS_HOLD_NS && pins->list[index].region_count)
            return true;
    return false;
}

static void end_orphan(rs_thread_record *record) {
    char name[RS_NAME_SIZE];
    if (rs_thread_name(record->tid, name, sizeof name))
        rs_pin_table_thread_ended((uint32_t)(record - shared->records.list), name);
    rs_thread_records_end(&shared->records, record);
}

static void end_orphans(void) {
    rs_thread_records *records = &shared->records;
    for (uint32_t index = 0; index < atomic_load(&records->used); index++) {
        pthread_mutex_lock(&orphans);
        if (rs_thread_records_state(records, index) == RS_THREAD_RECORD_RUNNING &&
            !rs_registry_has(records->list[index].tid))
            end_orphan(&records->list[index]);
        pthread_mutex_unlock(&orphans);
    }
}

static void digest(rs_context *context) {
    if (!following)
        return;
    if (rs_registry_ends_unreported())
        end_orphans();
    rs_pins *pins = &context->snapshot->pins;
    rs_pin_table_digest(&sources, context->options->window_ns, context->snapshot);
    pins->stalled_count = 0;
    if (!context->snapshot->jvm.pins_regions && held_suspiciously_long(pins))
        rs_find_stalled_threads(context);
    /* Any thread passes through the JVM now and then: only a second sighting counts. */
    bool stalled = pins->stalled_count > 0;
    if (!stalled_before)
        pins->stalled_count = 0;
    stalled_before = stalled;
}

static void stop(rs_context *context) {
    if (following)
        unfollow(context);
    if (!context->exiting)
        rs_pin_table_close(shared ? atomic_load(&shared->records.used) : 0);
}

static rs_thread_record *own_record(const JNIEnv *jni) {
    uint64_t key = following && shared->records.used ? rs_thread_records_key(&shared->records, jni) : 0;
    return key ? rs_thread_records_find(&shared->records, key) : NULL;
}

/* A new thread may have the JNIEnv of one that has ended. */
static void thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    (void)thread;
    if (!rs_registry_ends_unreported())
        return;
    pthread_mutex_lock(&orphans);
    rs_thread_record *record = own_record(jni);
    if (record)
        end_orphan(record);
    pthread_mutex_unlock(&orphans);
}

static void thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)jvmti;
    rs_thread_record *record = own_record(jni);
    if (!record)
        return;
    char name[RS_NAME_SIZE];
    rs_java_thread_name(jni, thread, name, sizeof name);
    rs_pin_table_thread_ended((uint32_t)(record - shared->records.list), name);
    rs_thread_records_end(&shared->records, record);
}

static void pause_start(void) {
    if (following)
        rs_timeline_add_pause(&shared->timeline, rs_ticks());
}

const rs_stage rs_pins_stage = {.init = init,
                                .configure = configure,
                                .refresh = refresh,
                                .digest = digest,
                                .stop = stop,
                                .thread_start = thread_start,
                                .thread_end = thread_end,
                                .pause_start = pause_start};
