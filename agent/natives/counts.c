#include "natives/counts.h"

#include "hotspot/heap.h"
#include "hotspot/java_thread.h"
#include "hotspot/objects.h"
#include "os/clock.h"
#include "os/memory.h"
#include "text/largest.h"
#include "threads/selection.h"

#define EPOCH_SHIFT 32

static uint64_t enter(void *data, JNIEnv *jni) {
    rs_call_counts *counts = data;
    if (!rs_call_counts_running(counts) || !rs_thread_selected(rs_java_thread_own_tid(jni)))
        return 0;
    atomic_fetch_add_explicit(&counts->calls, 1, memory_order_relaxed);
    return rs_now_ns();
}

static void object(void *data, jobject handle) {
    rs_call_counts *counts = data;
    int region = rs_heap_region_at(rs_handle_address(handle));
    if (region < 0)
        return;
    uint64_t epoch = rs_heap_epoch(region);
    uint64_t cell = atomic_load_explicit(&counts->regions[region], memory_order_relaxed);
    uint64_t raised = 0;
    do
        raised =
            cell >> EPOCH_SHIFT == epoch ? cell + ((uint32_t)cell < UINT32_MAX) : epoch << EPOCH_SHIFT | 1;
    while (!atomic_compare_exchange_weak(&counts->regions[region], &cell, raised));
}

static void leave(void *data, uint64_t began_ns) {
    rs_call_counts *counts = data;
    if (began_ns >= atomic_load_explicit(&counts->since_ns, memory_order_relaxed))
        atomic_fetch_add_explicit(&counts->total_ns, rs_now_ns() - began_ns, memory_order_relaxed);
}

const rs_call_callbacks rs_call_counting = {enter, object, leave};

bool rs_call_counts_open(rs_call_counts *counts) {
    counts->regions = rs_reserve(RS_MAX_REGIONS * sizeof *counts->regions);
    return counts->regions != NULL;
}

void rs_call_counts_start(rs_call_counts *counts) {
    /* Writing only what differs keeps the other pages untouched. */
    for (size_t region = 0; atomic_load(&counts->calls) && region < RS_MAX_REGIONS; region++)
        if (atomic_load(&counts->regions[region]))
            atomic_store(&counts->regions[region], 0);
    atomic_store(&counts->calls, 0);
    atomic_store(&counts->total_ns, 0);
    atomic_store(&counts->since_ns, rs_now_ns());
}

void rs_call_counts_stop(rs_call_counts *counts) {
    atomic_store(&counts->since_ns, 0);
}

bool rs_call_counts_running(const rs_call_counts *counts) {
    return atomic_load_explicit(&counts->since_ns, memory_order_acquire) != 0;
}

static bool is_more_frequent(const void *item, const void *other) {
    return ((const rs_call_region *)item)->count > ((const rs_call_region *)other)->count;
}

void rs_call_counts_read(const rs_call_counts *counts, uint32_t region_count, rs_native *row) {
    uint64_t calls = atomic_load(&counts->calls);
    bool unchanged = calls == row->calls && !row->region_count;
    row->calls = calls;
    row->total_ns = atomic_load(&counts->total_ns);
    row->region_count = 0;
    for (uint32_t region = 0; !unchanged && region < region_count; region++) {
        uint64_t cell = atomic_load_explicit(&counts->regions[region], memory_order_relaxed);
        if (cell && cell >> EPOCH_SHIFT == rs_heap_epoch((int)region))
            rs_keep_largest(row->regions, &row->region_count, RS_CALL_REGIONS,
                            &(rs_call_region){(uint16_t)region, (uint32_t)cell}, sizeof *row->regions,
                            is_more_frequent);
    }
}
