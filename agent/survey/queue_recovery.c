#include "survey/queue_recovery.h"

#include "mark/marker.h"
#include "mark/slots.h"

enum { MOST_TRIES = 8, PAGES_AHEAD = 64 };

static bool read_slot(rs_mark *mark, uint64_t slot, uint64_t *target) {
    const rs_scanner scanner = rs_scanner_of(mark->workers);
    uint64_t copy = 0;
    rs_read read = {&copy, mark->map.base + slot, scanner.layout.reference_size, false};
    return rs_cache_read(mark->cache, &read, 1) &&
           rs_decode(&scanner, rs_variant_of(mark), (const char *)&copy, target) && *target < mark->map.span;
}

static void copy_ahead(rs_mark *mark, uint64_t position, size_t most) {
    uint64_t pages[PAGES_AHEAD];
    size_t count = 0;
    for (; count < most && position + count * RS_PAGE < rs_bin_end(&mark->map, position); count++)
        pages[count] = position + count * RS_PAGE;
    rs_cache_renew(mark->cache);
    rs_cache_load(mark->cache, pages, count);
}

/* Returns the region that the slot led into, or 0 if there was nothing new to follow. */
static uint32_t follow_once(rs_mark *mark, rs_damage *damage, size_t index) {
    rs_worker *worker = mark->workers;
    rs_edge edge = mark->trail->queue_slots.list[index];
    uint64_t first = 0;
    uint64_t target = 0;
    if (edge.kind == RS_EDGE_GONE || !read_slot(mark, edge.position, &first))
        return 0;
    if (!rs_heap_map_holds(&mark->map, first, mark->heap->layout.smallest))
        rs_catch_up(mark, damage);
    if (mark->trail->queue_slots.list[index].kind == RS_EDGE_GONE ||
        (edge.kind == RS_EDGE_SLOT && rs_is_marked(&mark->map, first)))
        return 0;
    copy_ahead(mark, first, 2);
    if (read_slot(mark, edge.position, &target) && target != first)
        copy_ahead(mark, target, PAGES_AHEAD);
    if (!read_slot(mark, edge.position, &target))
        return 0;
    mark->trail->queue_slots.list[index].kind = RS_EDGE_SLOT;
    rs_mark_from_slot(worker, edge.position, target, edge.label);
    return mark->map.regions[target >> mark->map.bin_shift];
}

bool rs_follow_queues(rs_mark *mark, rs_damage *damage, size_t *next, bool *lost) {
    rs_trail *trail = mark->trail;
    bool any = *next < trail->queue_slots.count && rs_mark_running(mark);
    for (; *next < trail->queue_slots.count && rs_mark_running(mark); ++*next) {
        for (int tries = 1; tries <= MOST_TRIES; tries++) {
            uint64_t unlinked = trail->unlinked;
            uint32_t region = follow_once(mark, damage, *next);
            bool old = region && !mark->map.young[region];
            bool cut_short = mark->cache->interrupted;
            rs_work_off(mark, damage);
            bool overtaken = trail->unlinked != unlinked;
            trail->unlinked = unlinked;
            if (!overtaken && !cut_short)
                break;
            *lost |= tries == MOST_TRIES && old;
        }
    }
    return any;
}
