/* ZGC: pages scattered over a large address space, packed into stable slots. */
#include "hotspot/collector.h"
#include "hotspot/collectors/thread_data.h"
#include "hotspot/collectors/zgc_ageing.h"
#include "hotspot/collectors/zgc_pages.h"
#include "hotspot/flags.h"

#include <pthread.h>

enum { LARGEST_MEDIUM_PAGE = 32 << 20 };
enum { PHASE_MARK, PHASE_MARK_COMPLETED };
/* With generations: the bits of a colour that flip when a generation's marking starts. */
enum { MARKED_YOUNG = 0x300, MARKED_OLD = 0xc00 };

static struct {
    const volatile uintptr_t *now; /* of a new reference; NULL without generations */
    uintptr_t before_pause;
    _Atomic uintptr_t marking; /* MARKED_YOUNG and MARKED_OLD, while they are being marked */
} colour;

static _Atomic bool moving;

/* The agent's thread and a survey both update the copy of the page table. No JVM thread waits for it: a scan
 * takes it in its pause, but then neither of those runs. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* An eighth of a medium page. That is a 32nd of the heap, rounded down to a power of two between the size of
 * a small page and 32 MiB. JDK 11's is always the largest. */
static uint64_t largest_in_shared_page(int release) {
    uint64_t page = LARGEST_MEDIUM_PAGE;
    while (release > 11 && page > RS_Z_GRANULE && page > rs_z.capacity / 32)
        page /= 2;
    return page / 8;
}

static bool open_zgc(uintptr_t heap, rs_heap_shape *shape, rs_snapshot *snapshot) {
    if (!rs_z_open(heap) || !rs_z_pages_open())
        return false;
    uint64_t space = rs_z.offset_mask + 1;
    *shape = (rs_heap_shape){.base = space,
                             .span = space,
                             .capacity = rs_z.capacity,
                             .unit_shift = RS_Z_GRANULE_SHIFT,
                             .scattered = true,
                             .hides_stalls = !rs_z.stalled};
    shape->humongous_bytes = largest_in_shared_page(snapshot->jvm.release);
    colour.now = rs_z.generational && snapshot->jvm.tested ? rs_z.store_mask : NULL;
    if (colour.now)
        rs_z_ageing_open();
    rs_z.thread_masks = colour.now ? rs_thread_data_offset(snapshot->jvm.release) : -1;
    snapshot->jvm.generational = rs_z.generational;
    snapshot->jvm.pauses_unprompted = true;
    snapshot->jvm.remaps_pages = true;
    snapshot->jvm.numa_allocates = true;
    snapshot->jvm.use_numa_by_default = snapshot->jvm.use_numa_requested || !rs_flag_set_by_user("UseNUMA");
    snapshot->heap.known_flags |= RS_FLAG_COLLECTION_SET | RS_FLAG_HUMONGOUS;
    snapshot->heap.known_status |= RS_STATUS_EVACUATING | (rs_z.phase || colour.now ? RS_STATUS_MARKING : 0);
    return true;
}

/* Without generations each colour is a view of the heap, at 1, 2 and 4 times its base. */
static bool contains(uintptr_t address) {
    uintptr_t base = rs_z.offset_mask + 1;
    uintptr_t view = address & ~rs_z.offset_mask;
    return view == base || (!rs_z.generational && (view == 2 * base || view == 4 * base));
}

static rs_z_granule *granule_at(uintptr_t address) {
    return &rs_z_granules[(address & rs_z.offset_mask) >> RS_Z_GRANULE_SHIFT];
}

static int64_t slot_at(uintptr_t address) {
    return (int64_t)atomic_load_explicit(&granule_at(address)->slot, memory_order_relaxed) - 1;
}

static rs_unit_epoch *epoch_of(uintptr_t address) {
    return &granule_at(address)->epoch;
}

static bool update(bool thorough) {
    pthread_mutex_lock(&lock);
    bool still = rs_z_pages_update(thorough);
    moving = rs_z_pages_moving();
    pthread_mutex_unlock(&lock);
    return still;
}

static void refresh(void) {
    update(false);
}

static bool has_marked(int generation, uintptr_t bits) {
    return rs_z_awaits_moving(generation) && !(colour.marking & bits);
}

/* Between marking and moving, ZGC frees pages and forwarding tables beside a safepoint. */
static bool settled(void) {
    return update(true) &&
           !(rs_z.phase ? *rs_z.phase == PHASE_MARK_COMPLETED
                        : has_marked(RS_Z_YOUNG, MARKED_YOUNG) || has_marked(RS_Z_OLD, MARKED_OLD));
}

static void visit_pages(rs_space_visitor *visitor, void *argument) {
    pthread_mutex_lock(&lock);
    rs_z_pages_visit(visitor, argument);
    pthread_mutex_unlock(&lock);
}

static void note_colour(void) {
    colour.before_pause = colour.now ? *colour.now : 0;
}

static bool began_moving(int generation) {
    return (rs_z_moves_seen(colour.before_pause) ^ rs_z_moves_seen(*colour.now)) & 1 << generation;
}

/* The generations' phases are not exported. Of a cycle's pauses, only the one that ends a marking leaves the
 * colour as it was; a young marking ends before the old one around it. */
static void follow_cycle(void) {
    if (!colour.now || !colour.before_pause)
        return;
    uintptr_t flipped = colour.before_pause ^ *colour.now;
    if (flipped & MARKED_YOUNG)
        rs_z_ageing_note_young_marking();
    for (int generation = 0; generation < RS_Z_GENERATIONS; generation++) {
        if (began_moving(generation))
            rs_z_ageing_note_moving(generation);
    }
    if (flipped)
        colour.marking |= flipped & (MARKED_YOUNG | MARKED_OLD);
    else
        colour.marking &= colour.marking & MARKED_YOUNG ? MARKED_OLD : 0;
}

/* With generations, the old one begins to move its objects only after a marking of both. */
static bool marked_whole_heap(void) {
    if (!colour.now || !colour.before_pause)
        return !rs_z.generational;
    return began_moving(RS_Z_OLD);
}

static bool is_stalled(void) {
    return rs_z.stalled && *rs_z.stalled;
}

static uint32_t status(void) {
    bool marking = rs_z.phase ? *rs_z.phase == PHASE_MARK : colour.marking != 0;
    return (moving ? RS_STATUS_EVACUATING : 0) | (marking ? RS_STATUS_MARKING : 0);
}

/* A young collection can come and go within the old generation's marking. */
static bool is_freeing(void) {
    return rs_z.phase ? *rs_z.phase != PHASE_MARK : !(colour.marking & MARKED_YOUNG);
}

const rs_collector_ops rs_zgc = {.flag = "UseZGC",
                                 .name = "ZGC",
                                 .collector = RS_COLLECTOR_ZGC,
                                 .open = open_zgc,
                                 .visit = visit_pages,
                                 .used_bytes = rs_z_used_bytes,
                                 .refresh = refresh,
                                 .pause_start = note_colour,
                                 .pause_finish = follow_cycle,
                                 .marked_whole_heap = marked_whole_heap,
                                 .is_stalled = is_stalled,
                                 .is_freeing = is_freeing,
                                 .settled = settled,
                                 .status = status,
                                 .unit_at = slot_at,
                                 .epoch_of = epoch_of,
                                 .contains = contains};
