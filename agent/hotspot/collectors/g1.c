/* G1: a table of regions, each with a type tag. */
#include "hotspot/collector.h"
#include "hotspot/collectors/thread_data.h"
#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"
#include "os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#define REGION "G1HeapRegion|HeapRegion"
#define TAG(name) "G1HeapRegionType::" name "|HeapRegionType::" name

enum { MOST_TRIES = 2, FIRST_NUMA_RELEASE = 14 };

/* A region at one moment, in one word so that it can be replaced atomically. */
typedef struct contents {
    _Alignas(uint64_t) uint32_t used;
    uint32_t kind;
} contents;

static struct {
    const uintptr_t *regions; /* an entry is 0 until its region is first committed, and never freed */
    size_t count;
    size_t bytes;
    uintptr_t base;
    ptrdiff_t top, tag, marking;
    uint32_t eden, survivor, humongous, continues, old, archive;
    uintptr_t sizes; /* G1's monitoring figures */
    ptrdiff_t committed[3];
    _Atomic bool *uncommitted;
    _Atomic contents *seen; /* by region, at the last look */
    const volatile size_t *used;
} g1;

static rs_kind kind_of(uint32_t tag) {
    if (tag == g1.eden)
        return RS_KIND_EDEN;
    if (tag == g1.survivor)
        return RS_KIND_SURVIVOR;
    if (tag & g1.archive)
        return RS_KIND_ARCHIVE;
    if (tag & g1.humongous)
        return RS_KIND_HUMONGOUS;
    if (tag & g1.old)
        return RS_KIND_OLD;
    return tag ? RS_KIND_UNKNOWN : RS_KIND_FREE;
}

static uintptr_t region_at(size_t index) {
    return RS_FIELD(uintptr_t, &g1.regions[index], 0);
}

static rs_space read_region(size_t index, uintptr_t region) {
    rs_space space = {.bottom = g1.base + index * g1.bytes, .top = RS_FIELD(uintptr_t, region, g1.top)};
    space.end = space.bottom + g1.bytes;
    /* On JDK 8 the first region of a humongous object has the whole object's top. */
    space.top = space.top > space.end ? space.end : space.top < space.bottom ? space.bottom : space.top;
    if (g1.tag < 0) {
        space.kind = space.top == space.bottom ? RS_KIND_FREE : RS_KIND_UNKNOWN;
        return space;
    }
    uint32_t tag = RS_FIELD(uint32_t, region, g1.tag);
    space.kind = kind_of(tag);
    space.continues = tag == g1.continues;
    return space;
}

/* Whether a field is zero in the empty regions and a tag in the others, but for one being allocated. */
static bool looks_like_tag(ptrdiff_t offset) {
    size_t tagged = 0;
    size_t misfits = 0;
    for (size_t i = 0; i < g1.count; i++) {
        uintptr_t region = region_at(i);
        if (!region)
            continue;
        uint32_t tag = RS_FIELD(uint32_t, region, offset);
        if (tag > g1.old || kind_of(tag) == RS_KIND_UNKNOWN)
            return false;
        tagged += tag != 0;
        misfits += (tag == 0) != (RS_FIELD(uintptr_t, region, g1.top) == g1.base + i * g1.bytes);
    }
    return tagged > 0 && misfits <= 1 && misfits < tagged;
}

/* JDK 8 does not export the tag. */
static ptrdiff_t search_for_tag(void) {
    for (int attempt = 0; attempt < 8; attempt++) {
        for (size_t at = rs_vm_size("G1OffsetTableContigSpace"); at && at < rs_vm_size(REGION); at += 4) {
            if (looks_like_tag((ptrdiff_t)at))
                return (ptrdiff_t)at;
        }
    }
    return -1;
}

static void open_tags(void) {
    g1.eden = (uint32_t)rs_vm_constant(TAG("EdenTag"), 2);
    g1.survivor = (uint32_t)rs_vm_constant(TAG("SurvTag"), 3);
    g1.humongous = (uint32_t)rs_vm_constant(TAG("HumongousMask"), 4);
    g1.continues = (uint32_t)rs_vm_constant(TAG("ContinuesHumongousTag"), 5);
    g1.old = (uint32_t)rs_vm_constant(TAG("OldMask"), 8);
    g1.archive = (uint32_t)rs_vm_constant(TAG("ArchiveMask"), 0);
    g1.tag = rs_vm_offset(REGION, "_type");
    if (g1.tag < 0)
        g1.tag = search_for_tag();
}

/* The bytes in use, less those in the regions that threads are allocating in. JDK 8's allocator has it. */
static const volatile size_t *find_used(uintptr_t heap) {
    ptrdiff_t used = rs_vm_offset("G1CollectedHeap", "_summary_bytes_used");
    if (used >= 0)
        return &RS_FIELD(size_t, heap, used);
    ptrdiff_t allocator = rs_vm_offset("G1CollectedHeap", "_allocator");
    used = rs_vm_offset("G1Allocator", "_summary_bytes_used");
    return allocator < 0 || used < 0 ? NULL : &RS_FIELD(size_t, RS_FIELD(uintptr_t, heap, allocator), used);
}

static ptrdiff_t find_marking_byte(const rs_jvm *jvm) {
    ptrdiff_t queue = rs_vm_offset("JavaThread", "_satb_mark_queue");
    if (queue < 0) /* from JDK 11 the queue leads the collector's data */
        queue = rs_thread_data_offset(jvm->release);
    ptrdiff_t active = rs_vm_offset("SATBMarkQueue|PtrQueue", "_active");
    return queue < 0 || active < 0 ? -1 : queue + active;
}

static bool open_g1(uintptr_t heap, rs_heap_shape *shape, rs_snapshot *snapshot) {
    ptrdiff_t manager = 0;
    ptrdiff_t table = 0;
    ptrdiff_t entries = 0;
    ptrdiff_t length = 0;
    ptrdiff_t bottom = 0;
    ptrdiff_t sizes = 0;
    const rs_vm_field wanted[] = {
        {&manager, "G1CollectedHeap", "_hrm"},
        {&table, "G1HeapRegionManager|HeapRegionManager", "_regions"},
        {&entries, "G1HeapRegionTable", "_base"},
        {&length, "G1HeapRegionTable", "_length"},
        {&bottom, REGION, "_bottom"},
        {&g1.top, REGION, "_top"},
        {&sizes, "G1CollectedHeap", "_monitoring_support|_g1mm"},
        {&g1.committed[0], "G1MonitoringSupport", "_eden_space_committed|_eden_committed"},
        {&g1.committed[1], "G1MonitoringSupport", "_survivor_space_committed|_survivor_committed"},
        {&g1.committed[2], "G1MonitoringSupport", "_old_gen_committed|_old_committed"}};
    const size_t *grain = rs_vm_static(REGION, "GrainBytes");
    if (!grain || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    g1.regions = RS_FIELD(const uintptr_t *, heap, manager + table + entries);
    g1.count = RS_FIELD(size_t, heap, manager + table + length);
    g1.bytes = *grain;
    g1.base = shape->base;
    g1.sizes = RS_FIELD(uintptr_t, heap, sizes);
    if (g1.count * g1.bytes != shape->span || !g1.regions || !g1.sizes ||
        (region_at(0) && RS_FIELD(uintptr_t, region_at(0), bottom) != g1.base))
        return false;
    g1.uncommitted = calloc(g1.count, sizeof *g1.uncommitted);
    g1.seen = rs_reserve(g1.count * sizeof *g1.seen);
    g1.marking = find_marking_byte(&snapshot->jvm);
    g1.used = find_used(heap);
    open_tags();

    shape->humongous_bytes = g1.bytes / 2;
    shape->unit_shift = (unsigned)__builtin_ctzl(g1.bytes);
    snapshot->jvm.generational = true;
    snapshot->jvm.sized_regions = true;
    snapshot->jvm.numa_allocates = snapshot->jvm.release >= FIRST_NUMA_RELEASE;
    snapshot->jvm.pins_regions = rs_vm_offset(REGION, "_pinned_object_count") >= 0;
    snapshot->jvm.pause_goal_ns = (uint64_t)rs_flag("MaxGCPauseMillis", 200) * RS_MS;
    snapshot->jvm.default_pause_ns = snapshot->jvm.pause_goal_ns / 4;
    snapshot->heap.known_flags |= g1.tag >= 0 ? RS_FLAG_HUMONGOUS : 0;
    snapshot->heap.known_status |= g1.marking >= 0 ? RS_STATUS_MARKING : 0;
    return g1.uncommitted && g1.seen && g1.used;
}

static void visit_g1(rs_space_visitor *visitor, void *argument) {
    for (size_t i = 0; i < g1.count; i++) {
        uintptr_t region = region_at(i);
        if (!region)
            continue;
        rs_space space = read_region(i, region);
        if (space.kind != RS_KIND_FREE)
            atomic_store_explicit(&g1.uncommitted[i], false, memory_order_relaxed);
        if (!atomic_load_explicit(&g1.uncommitted[i], memory_order_relaxed))
            visitor(&space, argument);
    }
}

/* A region that G1 gave back still reads as free. Only the kernel can tell which it is, so ask it, at most
 * once a second, while G1's own total differs from ours. */
static void find_uncommitted(void) {
    static uint64_t next_ns;
    static size_t last_difference;
    static int tries;
    uint64_t now = rs_now_ns();
    if (now < next_ns)
        return;
    next_ns = now + RS_SECOND;
    size_t committed = 0;
    for (size_t i = 0; i < RS_COUNT(g1.committed); i++)
        committed += RS_FIELD(size_t, g1.sizes, g1.committed[i]);
    for (size_t i = 0; i < g1.count; i++)
        committed -= region_at(i) && !g1.uncommitted[i] ? g1.bytes : 0;
    /* G1 gives regions back a little after it has changed its total, which it does not always keep current.
     */
    tries = committed == last_difference ? tries + (tries < MOST_TRIES) : 0;
    last_difference = committed;
    for (size_t i = 0; committed && tries < MOST_TRIES && i < g1.count; i++) {
        char byte = 0;
        if (region_at(i) && read_region(i, region_at(i)).kind == RS_KIND_FREE)
            g1.uncommitted[i] =
                !rs_read_safely(&byte, g1.base + i * g1.bytes, 1) && rs_read_safely(&byte, (uintptr_t)&g1, 1);
    }
}

/* A region that keeps its objects keeps its kind, and can only fill. One that was evacuated is free
 * afterwards, or old if that failed halfway. The agent's thread may be here beside a pause's hook. */
static void renew_if_changed(size_t index, uintptr_t region) {
    contents before = g1.seen[index];
    contents now = {0};
    do {
        rs_space space = read_region(index, region);
        now = (contents){(uint32_t)(space.top - space.bottom), space.kind};
        if (now.used == before.used && now.kind == before.kind)
            return;
        if (before.used && (now.used < before.used || now.kind != before.kind))
            rs_heap_renew(space.bottom);
    } while (!atomic_compare_exchange_strong(&g1.seen[index], &before, now));
}

static void renew_changed(void) {
    for (size_t i = 0; i < g1.count; i++) {
        uintptr_t region = region_at(i);
        if (region)
            renew_if_changed(i, region);
    }
}

static void refresh(void) {
    find_uncommitted();
    /* JDK 8 frees regions in a pause that it does not report. */
    if (rs_heap_pause_count() % 2 == 0)
        renew_changed();
}

static uint64_t used_bytes(void) {
    return *g1.used;
}

static uint32_t status(void) {
    return rs_thread_data_byte(g1.marking) ? RS_STATUS_MARKING : 0;
}

const rs_collector_ops rs_g1 = {.flag = "UseG1GC",
                                .name = "G1",
                                .collector = RS_COLLECTOR_G1,
                                .stops_to_move = true,
                                .collects_with_cause = true,
                                .open = open_g1,
                                .visit = visit_g1,
                                .refresh = refresh,
                                .used_bytes = used_bytes,
                                .pause_start = renew_changed,
                                .pause_finish = renew_changed,
                                .status = status};
