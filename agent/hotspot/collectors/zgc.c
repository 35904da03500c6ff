/* ZGC: pages scattered over a large address space, packed into stable slots. */
#include "hotspot/collector.h"
#include "hotspot/collectors/zgc_pages.h"

#include <pthread.h>

enum { PHASE_MARK, PHASE_MARK_COMPLETED };

/* The agent's thread and a survey both update the copy of the page table. No JVM thread waits for it: a scan
 * takes it in its pause, but then neither of those runs. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool open_zgc(uintptr_t heap, rs_heap_shape *shape, rs_snapshot *snapshot) {
    if (!rs_z_open(heap) || !rs_z_pages_open())
        return false;
    uint64_t space = rs_z.offset_mask + 1;
    *shape = (rs_heap_shape){
        .base = space, .span = space, .capacity = rs_z.capacity, .unit_shift = RS_Z_GRANULE_SHIFT};
    snapshot->jvm.generational = rs_z.generational;
    snapshot->heap.known_flags |= RS_FLAG_COLLECTION_SET | RS_FLAG_HUMONGOUS;
    snapshot->heap.known_status |= RS_STATUS_EVACUATING | (rs_z.phase ? RS_STATUS_MARKING : 0);
    return true;
}

/* Without generations each colour is a view of the heap, at 1, 2 and 4 times its base. */
static bool contains(uintptr_t address) {
    uintptr_t base = rs_z.offset_mask + 1;
    uintptr_t view = address & ~rs_z.offset_mask;
    return view == base || (!rs_z.generational && (view == 2 * base || view == 4 * base));
}

static int64_t slot_at(uintptr_t address) {
    const rs_z_granule *granule = &rs_z_granules[(address & rs_z.offset_mask) >> RS_Z_GRANULE_SHIFT];
    return (int64_t)atomic_load_explicit(&granule->slot, memory_order_relaxed) - 1;
}

static bool update(bool thorough) {
    pthread_mutex_lock(&lock);
    bool still = rs_z_pages_update(thorough);
    pthread_mutex_unlock(&lock);
    return still;
}

static void refresh(void) {
    update(false);
}

/* Between marking and moving, ZGC frees pages beside a safepoint. */
static bool settled(void) {
    return update(true) && !(rs_z.phase && *rs_z.phase == PHASE_MARK_COMPLETED);
}

static void visit_pages(rs_space_visitor *visitor, void *argument) {
    pthread_mutex_lock(&lock);
    rs_z_pages_visit(visitor, argument);
    pthread_mutex_unlock(&lock);
}

static uint32_t status(uintptr_t thread) {
    (void)thread;
    pthread_mutex_lock(&lock);
    bool moving = rs_z_pages_moving();
    pthread_mutex_unlock(&lock);
    return (moving ? RS_STATUS_EVACUATING : 0) |
           (rs_z.phase && *rs_z.phase == PHASE_MARK ? RS_STATUS_MARKING : 0);
}

const rs_collector_ops rs_zgc = {.flag = "UseZGC",
                                 .name = "ZGC",
                                 .collector = RS_COLLECTOR_ZGC,
                                 .open = open_zgc,
                                 .visit = visit_pages,
                                 .refresh = refresh,
                                 .settled = settled,
                                 .status = status,
                                 .unit_at = slot_at,
                                 .contains = contains};
