#include "allocations/allocation_sampler.h"

#include "hotspot/java_frames.h"
#include "hotspot/java_thread.h"
#include "hotspot/tlab.h"
#include "hotspot/weak_handles.h"
#include "os/clock.h"
#include "os/memory.h"
#include "threads/selection.h"

#include <math.h>
#include <pthread.h>

/* The mean number of bytes between two samples of a thread. */
enum { JVM_INTERVAL = 512 << 10, LEAST_INTERVAL = 4 << 10, MOST_INTERVAL = 64 << 20 };
/* The interval is chosen anew after this many samples, or this long. */
enum { STRETCH_SAMPLES = 128 };
enum { LEAST_FOLLOWED = 64 };
#define STRETCH_NS (250 * RS_MS)
/* Of the JVM's CPU time, or of one CPU if it uses less. */
#define CPU_SHARE 0.005
/* A sample that takes longer was interrupted. */
#define LONGEST_SAMPLE_NS 50000.0

static const jvmtiCapabilities CAPABILITY = {.can_generate_sampled_object_alloc_events = 1};

/* Never held across a call into the JVM. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rs_site_table *table; /* NULL unless it has been opened */
static bool is_open;
static uint64_t most_followed_bytes, followed_bytes;
static double wanted_per_s;
static double sample_ns; /* a running mean of what a sample costs, which grows with the stacks */
static double busy_cpus = 1;
static struct stretch { uint64_t began_ns, samples, bytes; } stretch;

static rs_dropped *dropped; /* the agent's thread has it for as long as there is a table */

static _Atomic uint64_t humongous_bytes;
static _Atomic int interval = JVM_INTERVAL;
/* A thread draws the distance to its next sample when it starts and at each sample, with the interval of
 * that moment. The sample's weight depends on that one. */
static _Thread_local int drawn_with = JVM_INTERVAL;

static int interval_for(double bytes_per_s) {
    double affordable_per_s = CPU_SHARE * busy_cpus * (double)RS_SECOND / fmax(sample_ns, 1);
    return (int)fmin(fmax(bytes_per_s / fmin(wanted_per_s, affordable_per_s), LEAST_INTERVAL), MOST_INTERVAL);
}

/* Tells the JVM. Of two threads that do so at once, one sees that it has been overtaken. */
static void apply_interval(jvmtiEnv *jvmti) {
    for (int told = 0; told != interval;) {
        told = interval;
        (void)(*jvmti)->SetHeapSamplingInterval(jvmti, told);
    }
}

/* Under the lock. Returns whether the interval has changed. */
static bool adapt(void) {
    uint64_t now_ns = rs_now_ns();
    uint64_t length_ns = now_ns - stretch.began_ns;
    if (!is_open || !length_ns || (stretch.samples < STRETCH_SAMPLES && length_ns < STRETCH_NS))
        return false;
    /* With no sample, as much as one interval may have gone unseen. */
    double bytes = stretch.samples ? (double)stretch.bytes : interval;
    interval = interval_for(bytes * (double)RS_SECOND / (double)length_ns);
    stretch = (struct stretch){.began_ns = now_ns};
    return true;
}

void rs_allocation_sampler_adapt(jvmtiEnv *jvmti) {
    pthread_mutex_lock(&lock);
    bool changed = adapt();
    pthread_mutex_unlock(&lock);
    if (changed)
        apply_interval(jvmti);
}

void rs_allocation_sampler_weigh_load(void) {
    static uint64_t then_ns;
    static uint64_t then_cpu_ns;
    uint64_t now_ns = rs_now_ns();
    uint64_t cpu_ns = rs_process_cpu_ns();
    pthread_mutex_lock(&lock);
    busy_cpus = fmax(1, (double)(cpu_ns - then_cpu_ns) / (double)(now_ns - then_ns));
    pthread_mutex_unlock(&lock);
    then_ns = now_ns;
    then_cpu_ns = cpu_ns;
}

static void begin_with(rs_site_table *fresh, const rs_sampling_plan *plan) {
    pthread_mutex_lock(&lock);
    table = fresh;
    is_open = true;
    wanted_per_s = plan->samples_per_s;
    most_followed_bytes = plan->most_followed_bytes;
    followed_bytes = 0;
    stretch = (struct stretch){.began_ns = rs_now_ns()};
    humongous_bytes = plan->humongous_bytes;
    interval =
        plan->expected_bytes_per_s > 0 ? interval_for((double)plan->expected_bytes_per_s) : JVM_INTERVAL;
    pthread_mutex_unlock(&lock);
}

static bool set_events(jvmtiEnv *jvmti, jvmtiEventMode mode) {
    return (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL) ==
           JVMTI_ERROR_NONE;
}

const char *rs_allocation_sampler_open(jvmtiEnv *jvmti, JNIEnv *jni, const rs_sampling_plan *plan) {
    if ((*jvmti)->AddCapabilities(jvmti, &CAPABILITY) != JVMTI_ERROR_NONE)
        return "another agent, such as a profiler, is sampling allocations, and the JVM lets only one do so; "
               "stop that one's sampling and try again";
    rs_allocation_sampler_discard(jni);
    dropped = rs_reserve(sizeof *dropped);
    rs_site_table *fresh = dropped ? rs_reserve(sizeof *fresh) : NULL;
    if (fresh) {
        begin_with(fresh, plan);
        apply_interval(jvmti);
    }
    if (fresh && set_events(jvmti, JVMTI_ENABLE))
        return NULL;
    rs_allocation_sampler_close(jvmti);
    rs_allocation_sampler_discard(jni);
    return fresh ? "the JVM does not report its allocation samples"
                 : "there is no memory for the allocation sites";
}

/* The interval belongs to the whole JVM, so the next agent finds it as it was. */
void rs_allocation_sampler_close(jvmtiEnv *jvmti) {
    (void)set_events(jvmti, JVMTI_DISABLE);
    pthread_mutex_lock(&lock);
    is_open = false;
    interval = JVM_INTERVAL;
    pthread_mutex_unlock(&lock);
    apply_interval(jvmti);
    (void)(*jvmti)->RelinquishCapabilities(jvmti, &CAPABILITY);
}

void rs_allocation_sampler_discard(JNIEnv *jni) {
    pthread_mutex_lock(&lock);
    rs_site_table *old = table;
    table = NULL;
    is_open = false;
    pthread_mutex_unlock(&lock);
    for (uint32_t i = 0; old && i < old->followed_count; i++)
        (*jni)->DeleteWeakGlobalRef(jni, old->followed[i].object);
    if (old)
        rs_frame_names_sweep(&old->names);
    rs_release(old, sizeof *old);
    rs_release(dropped, sizeof *dropped);
    dropped = NULL;
}

static bool delete_dropped(JNIEnv *jni) {
    bool any = dropped->count;
    while (dropped->count)
        (*jni)->DeleteWeakGlobalRef(jni, dropped->list[--dropped->count]);
    return any;
}

void rs_allocation_sampler_turn(JNIEnv *jni) {
    pthread_mutex_lock(&lock);
    rs_site_table_turn(table, dropped);
    followed_bytes = 0;
    pthread_mutex_unlock(&lock);
    (void)delete_dropped(jni);
}

bool rs_allocation_sampler_sweep(JNIEnv *jni) {
    pthread_mutex_lock(&lock);
    rs_site_table_sweep(table, rs_weak_is_cleared, dropped);
    pthread_mutex_unlock(&lock);
    return delete_dropped(jni);
}

uint32_t rs_allocation_sampler_largest(rs_site sites[RS_MAX_ALLOCATION_SITES], rs_site_sums *all) {
    pthread_mutex_lock(&lock);
    *all = table->all;
    uint32_t count = rs_site_table_largest(table, sites);
    pthread_mutex_unlock(&lock);
    return count;
}

uint32_t rs_allocation_sampler_followed_count(void) {
    pthread_mutex_lock(&lock);
    uint32_t count = table ? table->followed_count : 0;
    pthread_mutex_unlock(&lock);
    return count;
}

rs_followed_sample rs_allocation_sampler_followed(uint32_t place, const rs_site_key **site) {
    pthread_mutex_lock(&lock);
    rs_followed_sample sample = table->followed[place];
    rs_site_sums sums = table->sites[sample.site].sums;
    *site = &table->sites[sample.site].key;
    pthread_mutex_unlock(&lock);
    sample.bytes = (uint64_t)((double)sample.bytes * (double)rs_both_periods(sums.bytes) /
                              (double)rs_both_periods(sums.followed_bytes));
    return sample;
}

const char *rs_allocation_sampler_frame_name(const jvmtiFrameInfo *frame) {
    pthread_mutex_lock(&lock);
    const char *name = rs_frame_names_find(&table->names, frame);
    pthread_mutex_unlock(&lock);
    return name;
}

void rs_allocation_sampler_thread_start(void) {
    /* The first use of a thread-local variable costs an allocation. */
    if (interval != JVM_INTERVAL)
        drawn_with = interval;
}

static bool describe(jvmtiEnv *jvmti, jclass type, jlong size, rs_site_key *key) {
    *key = (rs_site_key){.humongous = humongous_bytes && (uint64_t)size > humongous_bytes};
    return rs_java_class_name(jvmti, type, key->class_name, sizeof key->class_name) &&
           (*jvmti)->GetStackTrace(jvmti, NULL, 0, RS_ALLOCATION_DEPTH, key->frames, &key->depth) ==
               JVMTI_ERROR_NONE;
}

/* Called with the lock, which it lets go while it names a frame. False if the sampler has closed. */
static bool count_sample(jvmtiEnv *jvmti, JNIEnv *jni, const rs_site_key *key, uint64_t bytes) {
    for (const jvmtiFrameInfo *frame = NULL; is_open && (frame = rs_site_table_add(table, key, bytes));) {
        pthread_mutex_unlock(&lock);
        char name[2 * RS_NAME_SIZE];
        rs_frame_name(jvmti, jni, frame, name, sizeof name);
        pthread_mutex_lock(&lock);
        if (is_open)
            rs_frame_names_add(&table->names, frame, name);
    }
    return is_open;
}

/* Under the lock. A few large objects may not take the room of all the small ones. */
static bool follow(const rs_site_key *key, uint64_t bytes, jweak reference, uint64_t size) {
    bool taken = reference && size <= (most_followed_bytes - followed_bytes) / LEAST_FOLLOWED &&
                 rs_site_table_follow(table, key, bytes, reference);
    followed_bytes += taken ? size : 0;
    return taken;
}

void rs_allocation_sampler_take(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, jclass type, jlong size) {
    /* Distances are exponential, so an object is sampled with the chance 1 - exp(-size / interval). */
    uint64_t bytes = (uint64_t)((double)size / -expm1(-(double)size / drawn_with));
    drawn_with = interval;
    uint64_t began_ns = rs_now_ns();
    rs_site_key key;
    bool wanted = rs_thread_selected(rs_java_thread_own_tid(jni)) &&
                  !rs_tlab_sample_is_spurious(jni, (uint64_t)size) && describe(jvmti, type, size, &key);
    jweak reference = wanted ? (*jni)->NewWeakGlobalRef(jni, object) : NULL;

    pthread_mutex_lock(&lock);
    bool followed =
        wanted && count_sample(jvmti, jni, &key, bytes) && follow(&key, bytes, reference, (uint64_t)size);
    sample_ns += (fmin((double)(rs_now_ns() - began_ns), LONGEST_SAMPLE_NS) - sample_ns) / STRETCH_SAMPLES;
    /* The JVM's part of a sample costs as much on a thread that is not selected. */
    stretch.samples++;
    stretch.bytes += bytes;
    bool changed = stretch.samples >= STRETCH_SAMPLES && adapt();
    pthread_mutex_unlock(&lock);
    if (reference && !followed)
        (*jni)->DeleteWeakGlobalRef(jni, reference);
    if (changed)
        apply_interval(jvmti);
}
