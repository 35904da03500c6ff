#include "survey/repair.h"

#include "mark/inspector.h"
#include "mark/roots.h"
#include "mark/slots.h"
#include "mark/watched.h"
#include "os/clock.h"

#define NAP_NS (2 * RS_MS)
#define LONGEST_WAIT_NS (120 * RS_SECOND)

enum { SLOTS_AT_ONCE = 256, FEW_STALE_ZONES = 8, STALE_PART = 4 };

#define EACH_WORKER(worker, mark)                                                                   \
    for (rs_worker * (worker) = (mark)->workers; (worker) < (mark)->workers + (mark)->plan.workers; \
         (worker)++)

static rs_zone *zone_at(const rs_mark *mark, uint64_t position) {
    return &mark->map.zones[rs_zone_at(&mark->map, position)];
}

/* Sets each zone's moved. Zone 0 is all that was not in use, which any pause may move. */
static bool find_moved(rs_mark *mark, bool paused) {
    rs_heap_map *map = &mark->map;
    for (uint32_t zone = 0; zone < map->zone_count; zone++)
        map->zones[zone].moved = !zone && paused;
    bool any = paused;
    for (size_t i = 0; i < map->used_bin_count; i++) {
        uint64_t position = (uint64_t)map->used_bins[i] << map->bin_shift;
        rs_bin *bin = &map->bins[map->used_bins[i]];
        uint32_t epoch = mark->heap->epoch_at(map->base + position);
        zone_at(mark, position)->moved |= epoch != bin->epoch;
        any |= epoch != bin->epoch;
        bin->epoch = epoch;
    }
    return any;
}

static void drop_marks_and_counts(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    rs_heap_map *map = &mark->map;
    for (size_t i = 0; i < map->used_bin_count; i++) {
        if (map->zones[map->bin_zones[map->used_bins[i]]].moved)
            tracer->lost.work |= rs_heap_map_clear_bin(map, map->used_bins[i]);
    }
    for (uint32_t number = 0; number < map->zone_count; number++) {
        rs_zone *zone = &map->zones[number];
        if (!zone->moved)
            continue;
        tracer->lost.bytes += rs_mark_zone_bytes(mark, mark->counts, number);
        tracer->lost.class_roots |= zone->class_roots;
        rs_totals_clear_row(&mark->counts->tallies, number);
        rs_totals_clear_row(&mark->counts->references, number);
        zone->stale = zone->remembered = zone->unremembered = zone->class_roots = false;
        zone->finalizable = 0;
    }
}

/* Takes a zone's references to the listed ones out of the matrix. Returns whether it had any. */
static bool drop_references(rs_mark *mark, uint32_t source, uint32_t first_target) {
    bool any = false;
    for (uint32_t target = first_target; target; target = mark->map.zones[target].next_moved)
        any |= rs_totals_drop(&mark->counts->references, source, target);
    return any;
}

/* A zone is stale if it refers to moved ones by slots that the remembered set does not have. */
static void find_stale(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    rs_zone *zones = mark->map.zones;
    uint16_t moved_old = 0;
    uint16_t moved_young = 0;
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        uint16_t *list = zones[zone].young ? &moved_young : &moved_old;
        zones[zone].next_moved = *list;
        *list = zones[zone].moved ? (uint16_t)zone : *list;
    }
    uint32_t sources = 0;
    uint32_t stale = 0;
    for (uint32_t source = 1; source < mark->map.zone_count; source++) {
        rs_zone *zone = &zones[source];
        if (mark->counts->references.rows[source].used) {
            bool to_young = (zone->young || zone->remembered) && drop_references(mark, source, moved_young);
            zone->stale |= drop_references(mark, source, moved_old) || (to_young && zone->young);
            sources++;
        }
        zone->stale |= zone->unremembered;
        stale += zone->stale;
    }
    tracer->lost.any |= stale != 0;
    if (tracer->may_start_over && stale > FEW_STALE_ZONES + sources / STALE_PART)
        rs_mark_end(mark, RS_MARK_STARTING_OVER);
}

typedef bool edge_test(const rs_mark *mark, const rs_edge *edge);

static bool target_moved(const rs_mark *mark, const rs_edge *edge) {
    return mark->map.zones[edge->target].moved;
}

static bool source_moved(const rs_mark *mark, const rs_edge *edge) {
    return edge->kind == RS_EDGE_GONE || zone_at(mark, edge->position)->moved;
}

static bool source_is_stale(const rs_mark *mark, const rs_edge *edge) {
    return edge->kind == RS_EDGE_GONE || zone_at(mark, edge->position)->stale;
}

/* Returns whether any was dropped. */
static bool drop_edges(const rs_mark *mark, rs_edges *edges, edge_test *is_dropped) {
    size_t count = edges->count;
    edges->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_dropped(mark, &edges->list[i]))
            edges->list[edges->count++] = edges->list[i];
    }
    return edges->count != count;
}

static void drop_notes(rs_tracer *tracer, rs_worker *worker) {
    const rs_mark *mark = tracer->mark;
    tracer->lost.work |= drop_edges(mark, &worker->deferred, target_moved);
    drop_edges(mark, &worker->relabelled, source_moved);
    drop_edges(mark, &worker->remembered, source_moved);
    for (size_t i = 0; i < worker->remembered.count; i++) {
        rs_edge *edge = &worker->remembered.list[i];
        if (target_moved(mark, edge))
            edge->kind = RS_EDGE_STALE_SLOT;
        tracer->lost.any |= edge->kind == RS_EDGE_STALE_SLOT;
    }
    for (rs_slice **link = &worker->slices, *slice = NULL; (slice = *link);) {
        if (zone_at(mark, slice->position)->moved) {
            slice->count = 0;
            *link = slice->next;
        } else {
            link = &slice->next;
        }
    }
}

/* These keep their places, since the leader may be part of the way through them. */
static void drop_watched(rs_mark *mark) {
    for (rs_watched_slot *slot = mark->watched; slot < mark->watched + rs_watched_count(mark); slot++) {
        if (zone_at(mark, slot->object)->moved)
            slot->class = NULL;
        if (slot->target != RS_POSITION_MASK && zone_at(mark, slot->target)->moved)
            slot->target = RS_POSITION_MASK;
    }
}

static void drop_moved(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    drop_marks_and_counts(tracer);
    find_stale(tracer);
    tracer->lost.work |= drop_edges(mark, &mark->pending, target_moved);
    EACH_WORKER(worker, mark) {
        drop_notes(tracer, worker);
    }
    drop_watched(mark);
    rs_inspector_forget(mark, false);
}

static bool await_rest(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    for (; rs_worker_look(mark->workers); tracer->waited_ns += NAP_NS) {
        mark->pauses = mark->heap->pause_count();
        if (mark->pauses % 2 == 0 && mark->heap->settled())
            return true;
        if (tracer->waited_ns > LONGEST_WAIT_NS)
            rs_mark_end(mark, RS_MARK_OUT_OF_TIME);
        rs_sleep(NAP_NS);
    }
    return false;
}

void rs_catch_up(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    uint64_t known = mark->pauses;
    rs_mark_flush(mark);
    /* The last references may have been copied before the pause, and decoded with the colours after it. */
    bool miscoloured = mark->heap->uncolour && rs_mark_behind(mark);
    EACH_WORKER(worker, mark) {
        mark->map.zones[worker->zone].stale |= miscoloured;
    }
    while (await_rest(tracer)) {
        for (uint32_t i = 0; i < mark->heap->regions; i++)
            tracer->epochs[i] = mark->heap->epoch((int)i);
        if (find_moved(mark, known != mark->pauses))
            drop_moved(tracer);
        known = mark->pauses;
        rs_mark_need(mark, rs_heap_map_update(&mark->map));
        if (!rs_mark_behind(mark))
            break;
    }
    tracer->lost.any |= tracer->lost.bytes || tracer->lost.work || tracer->lost.class_roots;
    EACH_WORKER(worker, mark) {
        worker->cache->pauses = mark->pauses;
        worker->cache->interrupted = false;
        rs_cache_renew(worker->cache);
    }
}

void rs_work_off(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    do {
        rs_task_drain(tracer->task);
        rs_task_hold(tracer->task);
        if (rs_mark_behind(mark))
            rs_catch_up(tracer);
    } while (rs_mark_running(mark) && !rs_queues_idle(&mark->queues));
}

/* A stale zone's references are counted afresh. */
static void rescan_stale_zones(rs_mark *mark) {
    rs_heap_map *map = &mark->map;
    EACH_WORKER(worker, mark) {
        drop_edges(mark, &worker->remembered, source_is_stale);
        for (rs_slice *slice = worker->slices; slice; slice = slice->next) {
            if (!slice->frames && zone_at(mark, slice->position)->stale)
                rs_worker_push(mark->workers, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
        }
    }
    for (size_t i = 0; i < map->used_bin_count; i++) {
        if (map->zones[map->bin_zones[map->used_bins[i]]].stale)
            rs_worker_push(mark->workers,
                           rs_packet(RS_PACKET_STALE, (uint64_t)map->used_bins[i] << map->bin_shift));
    }
    for (uint32_t zone = 0; zone < map->zone_count; zone++) {
        if (atomic_exchange(&map->zones[zone].stale, false)) {
            rs_totals_clear_row(&mark->counts->references, zone);
            map->zones[zone].unremembered = false;
        }
    }
}

/* Returns false if a pause came between. */
static bool read_slots_again(rs_worker *worker, const size_t *places, size_t count) {
    const rs_mark *mark = worker->mark;
    const rs_scanner scanner = rs_scanner_open(worker);
    rs_edges *slots = &worker->remembered;
    uint64_t copies[SLOTS_AT_ONCE] = {0};
    rs_read reads[SLOTS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        reads[i] = (rs_read){&copies[i], mark->map.base + slots->list[places[i]].position,
                             mark->heap->layout.reference_size, false};
    if (!rs_cache_read(worker->cache, reads, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        rs_edge edge = slots->list[places[i]];
        uint64_t target = 0;
        slots->list[places[i]].kind = RS_EDGE_GONE;
        rs_worker_enter(worker, edge.position);
        if (worker->zone && rs_decode(&scanner, rs_variant_of(mark), (const char *)&copies[i], &target))
            rs_follow_later(worker, edge.position, target, edge.label, edge.rank);
    }
    return rs_worker_step(mark->workers, (uint32_t)count);
}

static bool follow_stale_slots(rs_worker *worker) {
    size_t places[SLOTS_AT_ONCE];
    size_t count = 0;
    for (size_t i = 0, end = worker->remembered.count; i < end; i++) {
        if (worker->remembered.list[i].kind == RS_EDGE_STALE_SLOT)
            places[count++] = i;
        if (count < SLOTS_AT_ONCE && i + 1 < end)
            continue;
        if (!read_slots_again(worker, places, count))
            return false;
        count = 0;
    }
    return true;
}

/* Reading a slot again finds what has replaced its target, and the old one stays counted unless it has moved.
 * What is replaced so soon is young, or lies among garbage, so those zones are marked afresh. */
static void drop_short_lived(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    rs_zone *zones = mark->map.zones;
    uint64_t dense_bytes = (UINT64_C(1) << mark->heap->unit_shift) / 2;
    bool any_stale = false;
    for (uint32_t zone = 0; zone < mark->map.zone_count; zone++)
        any_stale |= zones[zone].stale;
    /* A slot whose target was newer than the map is remembered as leading to zone 0. */
    zones[0].moved = true;
    /* With no stale zone only young ones have moved, and dropping an old one would make its sources stale. */
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++)
        zones[zone].moved =
            zones[zone].young || (any_stale && rs_mark_zone_bytes(mark, mark->counts, zone) < dense_bytes);
    drop_moved(tracer);
}

void rs_repair(rs_tracer *tracer) {
    rs_mark *mark = tracer->mark;
    RS_INVARIANT(rs_queues_idle(&mark->queues));
    rs_catch_up(tracer);
    /* To an inspector, an object that counts twice is a copy. */
    if (mark->plan.inspector)
        drop_short_lived(tracer);
    rs_mark_set_rank(mark, RS_RANK_STRONG);
    mark->sure_roots_taken = mark->guessed_roots_taken = false;
    for (uint32_t unit = 0; tracer->lost.class_roots && unit < mark->heap->unit_count; unit++) {
        if (mark->units[unit])
            rs_worker_push(mark->workers, rs_packet(RS_PACKET_UNIT, unit));
    }
    tracer->lost = (rs_losses){0};
    rescan_stale_zones(mark);
    EACH_WORKER(worker, mark) {
        tracer->lost.work |= !follow_stale_slots(worker);
    }
}
