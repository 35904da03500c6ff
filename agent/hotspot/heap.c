#include "hotspot/collector.h"
#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

#include <stdatomic.h>

enum { SMALLEST_CELL_SHIFT = 20, CELLS_AIMED_AT = 2048 };

static const rs_collector_ops *const collectors[] = {&rs_g1, &rs_serial, &rs_parallel, &rs_shenandoah,
                                                     &rs_zgc};

/* Stored last, with release order: whoever sees it sees the shape and the collector's own state. */
static const rs_collector_ops *_Atomic active;
static rs_heap_shape shape;

static rs_unit_epoch *unit_epochs; /* in address order, unless the collector keeps them */
static _Atomic uint64_t pause_edges;

/* A heap dump or a histogram runs a full collection with no JVMTI event, so the JVM's own count is needed. */
static const uint32_t no_collections;
static const bool never;
static const volatile uint32_t *collections = &no_collections;
static const volatile uint32_t *full_collections = &no_collections;
static const volatile bool *collecting = &never;

static bool find_collection_counts(const rs_collector_ops *ops, uintptr_t heap) {
    ptrdiff_t total = rs_vm_offset("CollectedHeap", "_total_collections");
    ptrdiff_t flag = rs_vm_offset("CollectedHeap", "_is_gc_active|_is_stw_gc_active");
    if (total < 0 || flag < 0)
        return false;
    /* The count of full collections is not exported; it follows the total. */
    const volatile uint32_t *counts = &RS_FIELD(uint32_t, heap, total);
    collections = counts;
    if (!ops->stops_to_move)
        return true;
    uint32_t full = counts[1];
    if (full > counts[0])
        return false;
    full_collections = counts + 1;
    collecting = &RS_FIELD(bool, heap, flag);
    return true;
}

static uint64_t cells(unsigned shift) {
    return (shape.capacity + (UINT64_C(1) << shift) - 1) >> shift;
}

static bool open_collector(const rs_collector_ops *ops, rs_snapshot *snapshot) {
    const uintptr_t *heap = rs_vm_static("Universe", "_collectedHeap");
    ptrdiff_t reserved = 0;
    ptrdiff_t start = 0;
    ptrdiff_t words = 0;
    const rs_vm_field wanted[] = {{&reserved, "CollectedHeap", "_reserved"},
                                  {&start, "MemRegion", "_start"},
                                  {&words, "MemRegion", "_word_size"}};
    if (!heap || !*heap || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    shape = (rs_heap_shape){.base = RS_FIELD(uintptr_t, *heap, reserved + start),
                            .span = RS_FIELD(size_t, *heap, reserved + words) * sizeof(uintptr_t)};
    shape.capacity = shape.span;
    if (!find_collection_counts(ops, *heap) || !ops->open(*heap, &shape, snapshot))
        return false;
    if (!shape.unit_shift) {
        shape.unit_shift = SMALLEST_CELL_SHIFT;
        while (cells(shape.unit_shift) > CELLS_AIMED_AT)
            shape.unit_shift++;
    }
    shape.region_shift = shape.unit_shift;
    while (cells(shape.region_shift) > RS_MAX_REGIONS)
        shape.region_shift++;
    shape.regions = (uint32_t)cells(shape.region_shift);
    if (!ops->epoch_of)
        unit_epochs = rs_reserve(cells(shape.unit_shift) * sizeof *unit_epochs);
    return shape.regions > 0 && (ops->epoch_of || unit_epochs);
}

static const char *unknown_collector(void) {
    if (rs_flag("UseConcMarkSweepGC", 0))
        return "CMS";
    if (rs_flag("UseParNewGC", 0))
        return "ParNew";
    return rs_flag("UseEpsilonGC", 0) ? "Epsilon" : "unknown";
}

const char *rs_heap_open(rs_snapshot *snapshot) {
    static char reason[96];
    const rs_collector_ops *ops = NULL;
    for (size_t i = 0; i < RS_COUNT(collectors) && !ops; i++)
        ops = rs_flag(collectors[i]->flag, 0) ? collectors[i] : NULL;
    const char *name = ops ? ops->name : unknown_collector();
    /* JDK 8 on a small machine runs Serial without setting its flag. */
    if (!ops && *name == 'u' && snapshot->jvm.release == 8) {
        ops = &rs_serial;
        name = ops->name;
    }
    (void)snprintf(snapshot->jvm.collector_name, sizeof snapshot->jvm.collector_name, "%s", name);
    if (!ops) {
        (void)snprintf(reason, sizeof reason, "the %s collector is not supported", name);
        return reason;
    }
    snapshot->jvm.collector = ops->collector;
    snapshot->jvm.concurrent = !ops->stops_to_move;
    if (!open_collector(ops, snapshot))
        return snapshot->jvm.reads_obstacle ? snapshot->jvm.reads_obstacle
                                            : "the collector's tables failed the layout self-check";
    atomic_store_explicit(&active, ops, memory_order_release);
    return NULL;
}

static const rs_collector_ops *current(void) {
    return atomic_load_explicit(&active, memory_order_acquire);
}

const rs_collector_ops *rs_heap_collector(void) {
    return current();
}

const rs_heap_shape *rs_heap_get_shape(void) {
    return current() ? &shape : NULL;
}

bool rs_heap_contains(uintptr_t address) {
    const rs_collector_ops *ops = current();
    return ops && (ops->contains ? ops->contains(address) : address - shape.base < shape.span);
}

int rs_heap_region_at(uintptr_t address) {
    if (!rs_heap_contains(address))
        return -1;
    if (!current()->unit_at)
        return (int)((address - shape.base) >> shape.region_shift);
    int64_t unit = current()->unit_at(address);
    return unit < 0 ? -1 : (int)(unit >> (shape.region_shift - shape.unit_shift));
}

/* Fenced like rs_heap_pause_count. */
uint32_t rs_heap_epoch(int region) {
    atomic_thread_fence(memory_order_acquire);
    uint32_t epoch = current() && region >= 0 ? rs_epochs_of_region(region) + *full_collections : 0;
    atomic_thread_fence(memory_order_acquire);
    return epoch;
}

static rs_unit_epoch *epoch_of(uintptr_t address) {
    return current()->epoch_of ? current()->epoch_of(address)
                               : &unit_epochs[(address - shape.base) >> shape.unit_shift];
}

uint32_t rs_heap_epoch_at(uintptr_t address) {
    atomic_thread_fence(memory_order_acquire);
    uint32_t epoch = rs_heap_contains(address) ? rs_epochs_of_unit(epoch_of(address)) + *full_collections : 0;
    atomic_thread_fence(memory_order_acquire);
    return epoch;
}

void rs_heap_renew(uintptr_t address) {
    if (rs_heap_contains(address))
        rs_epochs_renew(epoch_of(address), rs_heap_region_at(address));
}

/* The fences keep a reader's looks at the heap between its two calls. They pair with rs_heap_pause_start's.
 */
uint64_t rs_heap_pause_count(void) {
    atomic_thread_fence(memory_order_acquire);
    uint64_t count = current() ? (pause_edges + 2 * (uint64_t)*full_collections) | *collecting : pause_edges;
    atomic_thread_fence(memory_order_acquire);
    return count;
}

uint64_t rs_heap_used_bytes(void) {
    return current() ? current()->used_bytes() : 0;
}

uint32_t rs_heap_collections(void) {
    return *collections;
}

uint32_t rs_heap_full_collections(void) {
    return *full_collections;
}

void rs_heap_resume(void) {
    rs_epochs_renew_all();
    pause_edges = (pause_edges | 1) + 1;
}

void rs_heap_pause_start(void) {
    pause_edges |= 1;
    atomic_thread_fence(memory_order_seq_cst); /* the count is odd before the collector moves anything */
    const rs_collector_ops *ops = current();
    if (ops && ops->pause_start)
        ops->pause_start();
}

void rs_heap_pause_finish(void) {
    const rs_collector_ops *ops = current();
    if (ops && ops->pause_finish)
        ops->pause_finish();
    pause_edges = (pause_edges | 1) + 1;
}

void rs_heap_visit(rs_space_visitor *visitor, void *argument) {
    current()->visit(visitor, argument);
}

bool rs_heap_settled(void) {
    bool settled = !current()->settled || current()->settled();
    atomic_thread_fence(memory_order_acquire); /* what the collector copied is read only after this */
    return settled;
}

uint32_t rs_heap_refresh(void) {
    if (current()->refresh)
        current()->refresh();
    return current()->status ? current()->status() : 0;
}
