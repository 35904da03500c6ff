#include "survey/repair.h"

#include "mark/marker.h"
#include "mark/roots.h"
#include "mark/slots.h"
#include "os/clock.h"

#define NAP_NS (2 * RS_MS)
#define LONGEST_WAIT_NS (120 * RS_SECOND)

enum { SLOTS_AT_ONCE = 256, FEW_REVISITS = 8, REVISITED_PART = 4 };

/* Regions count from 1, as in the heap's map. Region 0 is all that was not in use, which any pause may move.
 */
typedef struct move {
    bool moved[RS_MAX_REGIONS + 1];
    uint16_t list[RS_MAX_REGIONS];
    size_t count;
} move;

static uint32_t region_at(const rs_mark *mark, uint64_t position) {
    return mark->map.regions[position >> mark->map.bin_shift];
}

static void drop_marks(rs_mark *mark, rs_damage *damage, move *now) {
    rs_heap_map *map = &mark->map;
    bool changed[RS_MAX_REGIONS + 1];
    for (uint32_t i = 0; i < mark->heap->regions; i++) {
        uint32_t epoch = mark->heap->epoch((int)i);
        changed[i + 1] = epoch != damage->epochs[i];
        damage->epochs[i] = epoch;
    }
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        uint16_t region = map->regions[bin];
        if (!changed[region])
            continue;
        damage->lost_work |= rs_heap_map_clear_bin(map, bin);
        map->bins[bin].object_bytes = 0;
        if (!now->moved[region])
            now->list[now->count++] = region;
        now->moved[region] = true;
    }
}

static void drop_counts(rs_mark *mark, rs_damage *damage, const move *now) {
    rs_trail *trail = mark->trail;
    rs_totals *references = &mark->counts->references;
    for (size_t i = 0; i < now->count; i++) {
        uint32_t region = now->list[i];
        damage->lost_bytes += rs_mark_region_bytes(mark, mark->counts, region - 1);
        rs_totals_clear_row(&mark->counts->tallies, region - 1);
        rs_totals_clear_row(references, region - 1);
        damage->units |= trail->unit_targets[region];
        damage->revisit[region] = trail->unlogged[region] = trail->unit_targets[region] = false;
    }
    uint32_t sources = 0;
    uint32_t revisits = 0;
    for (uint32_t source = 1; source <= mark->heap->regions; source++) {
        damage->revisit[source] |= trail->unlogged[source];
        for (size_t i = 0; i < now->count && references->rows[source - 1].used; i++) {
            bool noted = mark->map.young[now->list[i]] && !mark->map.young[source];
            damage->revisit[source] |= rs_totals_drop(references, source - 1, now->list[i]) && !noted;
        }
        sources += references->rows[source - 1].used != 0;
        revisits += damage->revisit[source];
    }
    damage->any |= revisits != 0;
    if (damage->may_start_over && revisits > FEW_REVISITS + sources / REVISITED_PART)
        rs_mark_end(mark, RS_MARK_STARTING_OVER);
    damage->units |= now->moved[0] && trail->unit_targets[0];
}

/* Returns whether any was dropped. */
static bool drop_targets(rs_edges *edges, const move *now) {
    size_t count = edges->count;
    edges->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!now->moved[edges->list[i].target])
            edges->list[edges->count++] = edges->list[i];
    }
    return edges->count != count;
}

static void drop_sources(const rs_mark *mark, rs_edges *edges, const bool *regions) {
    size_t count = edges->count;
    edges->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (edges->list[i].kind != RS_EDGE_GONE && !regions[region_at(mark, edges->list[i].position)])
            edges->list[edges->count++] = edges->list[i];
    }
}

static void drop_edges(rs_mark *mark, rs_damage *damage, const move *now) {
    rs_trail *trail = mark->trail;
    damage->lost_work |= drop_targets(&mark->pending, now);
    damage->lost_work |= drop_targets(&mark->workers->deferred, now);
    drop_sources(mark, &mark->workers->relabelled, now->moved);
    drop_sources(mark, &trail->young_slots, now->moved);
    for (size_t i = 0; i < trail->young_slots.count; i++) {
        rs_edge *edge = &trail->young_slots.list[i];
        if (now->moved[edge->target])
            edge->kind = RS_EDGE_STALE_SLOT;
        damage->any |= edge->kind == RS_EDGE_STALE_SLOT;
    }
    /* These keep their places, since a survey may be part of the way through them. */
    for (size_t i = 0; i < trail->queue_slots.count; i++) {
        if (now->moved[region_at(mark, trail->queue_slots.list[i].position)])
            trail->queue_slots.list[i].kind = RS_EDGE_GONE;
    }
    for (rs_slice **link = &trail->slices, *slice = NULL; (slice = *link);) {
        if (now->moved[region_at(mark, slice->position)]) {
            slice->count = 0;
            *link = slice->next;
        } else {
            link = &slice->next;
        }
    }
}

static bool await_rest(rs_mark *mark, rs_damage *damage) {
    for (; rs_worker_step(mark->workers, UINT16_MAX); damage->waited_ns += NAP_NS) {
        mark->cache->pauses = mark->heap->pause_count();
        if (mark->cache->pauses % 2 == 0 && mark->heap->settled())
            return true;
        if (damage->waited_ns > LONGEST_WAIT_NS)
            rs_mark_end(mark, RS_MARK_OUT_OF_TIME);
        rs_sleep(NAP_NS);
    }
    return false;
}

void rs_catch_up(rs_mark *mark, rs_damage *damage) {
    rs_cache *cache = mark->cache;
    uint64_t known = cache->pauses;
    rs_worker_flush(mark->workers);
    /* The last references may have been copied before the pause, and decoded with the colours after it. */
    if (mark->heap->uncolour && known != mark->heap->pause_count())
        damage->revisit[mark->workers->region] = true;
    while (await_rest(mark, damage)) {
        move now = {.moved = {known != cache->pauses}};
        known = cache->pauses;
        drop_marks(mark, damage, &now);
        if (now.count || now.moved[0]) {
            drop_counts(mark, damage, &now);
            drop_edges(mark, damage, &now);
        }
        rs_heap_map_update(&mark->map);
        if (cache->pauses == mark->heap->pause_count())
            break;
    }
    damage->any |= damage->lost_bytes || damage->lost_work || damage->units;
    rs_cache_renew(cache);
    cache->interrupted = false;
}

void rs_work_off(rs_mark *mark, rs_damage *damage) {
    for (rs_keep_up(mark, damage); rs_mark_running(mark) && !rs_queues_idle(&mark->queues);
         rs_keep_up(mark, damage)) {
        rs_mark_packet(mark->workers, rs_queues_acquire(&mark->queues, 0));
        rs_queues_release(&mark->queues, 0);
        if (damage->interlude)
            damage->interlude->run(damage->interlude->argument);
    }
}

/* A region's references are counted afresh. If a pause cuts that short, it is left for the next repair. */
static void revisit_regions(rs_mark *mark, rs_damage *damage) {
    bool chosen[RS_MAX_REGIONS + 1];
    memcpy(chosen, damage->revisit, sizeof chosen);
    memset(damage->revisit, 0, sizeof damage->revisit);
    drop_sources(mark, &mark->trail->young_slots, chosen);
    for (uint32_t region = 1; region <= mark->heap->regions; region++) {
        if (chosen[region]) {
            rs_totals_clear_row(&mark->counts->references, region - 1);
            mark->trail->unlogged[region] = false;
        }
    }
    for (rs_slice *slice = mark->trail->slices; slice; slice = slice->next) {
        if (!slice->frames && chosen[region_at(mark, slice->position)])
            rs_worker_push(mark->workers, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
    }
    for (size_t i = 0; i < mark->map.used_bin_count && rs_mark_running(mark); i++) {
        uint32_t region = mark->map.regions[mark->map.used_bins[i]];
        if (chosen[region] && !mark->cache->interrupted)
            rs_mark_revisit(mark->workers, mark->map.used_bins[i]);
        damage->revisit[region] |= chosen[region] && mark->cache->interrupted;
    }
}

/* Returns false if a pause came between. */
static bool read_slots_again(rs_mark *mark, const size_t *places, size_t count) {
    const rs_scanner scanner = rs_scanner_of(mark->workers);
    rs_edges *slots = &mark->trail->young_slots;
    uint64_t copies[SLOTS_AT_ONCE] = {0};
    rs_read reads[SLOTS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        reads[i] = (rs_read){&copies[i], mark->map.base + slots->list[places[i]].position,
                             scanner.layout.reference_size, false};
    if (!rs_cache_read(mark->cache, reads, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        rs_edge edge = slots->list[places[i]];
        uint64_t target = 0;
        slots->list[places[i]].kind = RS_EDGE_GONE;
        rs_worker_enter(mark->workers, &mark->map, edge.position);
        if (rs_decode(&scanner, rs_variant_of(mark), (const char *)&copies[i], &target))
            rs_follow_later(mark->workers, edge.position, target, edge.label, edge.rank);
    }
    return true;
}

static void follow_stale_slots(rs_mark *mark) {
    rs_edges *slots = &mark->trail->young_slots;
    size_t places[SLOTS_AT_ONCE];
    size_t count = 0;
    for (size_t i = 0, end = slots->count; i < end; i++) {
        if (slots->list[i].kind == RS_EDGE_STALE_SLOT)
            places[count++] = i;
        if (count < SLOTS_AT_ONCE && i + 1 < end)
            continue;
        if (!read_slots_again(mark, places, count))
            return;
        count = 0;
    }
}

void rs_repair(rs_mark *mark, rs_damage *damage) {
    static const bool none[RS_MAX_REGIONS + 1];
    rs_catch_up(mark, damage);
    rs_mark_set_rank(mark, RS_RANK_STRONG);
    mark->sure_roots_taken = mark->guessed_roots_taken = false;
    for (uint32_t unit = 0; damage->units && unit < mark->heap->unit_count; unit++) {
        if (mark->units[unit])
            rs_worker_push(mark->workers, rs_packet(RS_PACKET_UNIT, unit));
    }
    mark->trail->unit_targets[0] &= !damage->units;
    damage->any = damage->lost_work = damage->units = false;
    damage->lost_bytes = 0;
    drop_sources(mark, &mark->trail->queue_slots, none);
    revisit_regions(mark, damage);
    follow_stale_slots(mark);
    damage->lost_work = mark->cache->interrupted;
}
