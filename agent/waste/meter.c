#include "waste/meter.h"

#include <stdlib.h>

/* The sample of strings has a place for so many bytes of the heap, within limits. */
enum { BYTES_A_VALUE = 2048, FEWEST_VALUES = 1 << 15, MOST_VALUES = 1 << 18 };

static int by_target(const void *item, const void *other) {
    uint64_t first = ((const rs_probe *)item)->target;
    uint64_t second = ((const rs_probe *)other)->target;
    return (first > second) - (first < second);
}

/* Copies the pages of the first targets, as far as they lie in one window. Returns how many those are. */
static size_t load_window(rs_cache *cache, const rs_probe *probes, size_t count) {
    uint64_t pages[RS_CACHE_WINDOW / RS_PAGE];
    size_t page_count = 0;
    size_t taken = 0;
    for (; taken < count && probes[taken].target / RS_CACHE_WINDOW == probes->target / RS_CACHE_WINDOW;
         taken++) {
        uint64_t page = probes[taken].target / RS_PAGE * RS_PAGE;
        if (probes[taken].target != RS_MOVED_TARGET && (!page_count || pages[page_count - 1] != page))
            pages[page_count++] = page;
    }
    rs_cache_load(cache, pages, page_count);
    return taken;
}

/* Those that a pause interrupts go on waiting. */
static void finish_waiting(rs_meter_worker *own) {
    rs_worker *worker = own->prober.runner;
    size_t count = own->waiting_count;
    if (!count || rs_mark_behind(worker->mark))
        return;
    own->cache->pauses = worker->mark->pauses;
    own->cache->interrupted = false;
    rs_cache_renew(own->cache);
    qsort(own->waiting, count, sizeof *own->waiting, by_target);
    own->waiting_count = 0;
    for (size_t i = 0, loaded = 0; i < count && rs_worker_step(worker, 1); i++) {
        if (i == loaded)
            loaded += load_window(own->cache, own->waiting + i, count - i);
        if (!rs_probe_finish(&own->prober, own->cache, false, &own->waiting[i]))
            own->waiting[own->waiting_count++] = own->waiting[i];
    }
}

/* During a pause the list can grow by what is left of the worker's bin. */
static void put_aside(rs_meter_worker *own, const rs_probe *probe) {
    if (own->waiting_count == own->waiting_capacity) {
        size_t bytes = own->waiting_capacity * sizeof *probe;
        rs_probe *larger = rs_enlarge(own->waiting, bytes, 2 * bytes);
        rs_mark_need(own->prober.adder.worker->mark, larger);
        if (!larger)
            return;
        own->waiting = larger;
        own->waiting_capacity *= 2;
    }
    own->waiting[own->waiting_count++] = *probe;
    if (own->waiting_count >= RS_WAITING_PROBES)
        finish_waiting(own);
}

/* An array counts by itself, for the string that first led to it, since either can move without the other. */
static void count_if_of_string(rs_meter *meter, rs_worker *worker, const rs_class *class, const char *array,
                               uint64_t position, uint32_t label) {
    rs_mark *mark = worker->mark;
    const rs_path *path = &mark->labels.paths.nodes[label / 2];
    if (path->field == mark->classes.string_field)
        rs_add_sum(&meter->workers[worker->index].prober.adder, rs_zone_at(&mark->map, position),
                   rs_site_of(&meter->sites, mark, 2 * path->parent), RS_STRING_ARRAYS,
                   rs_object_bytes(&mark->heap->layout, &class->shape, array), 1);
}

static void inspect(rs_inspector *self, rs_worker *worker, const rs_class *class, const char *object,
                    uint64_t position, uint32_t label) {
    rs_meter *meter = (rs_meter *)self;
    if (class->shape.form == RS_FORM_VALUE_ARRAY) {
        count_if_of_string(meter, worker, class, object, position, label);
        return;
    }
    rs_meter_worker *own = &meter->workers[worker->index];
    const rs_type *type = rs_type_of(&meter->types, worker->mark, class);
    if (!type) {
        self->ignored[class->id] = true;
        return;
    }
    rs_probe probe = {.owner = position,
                      .type = type,
                      .site = rs_site_of(&meter->sites, worker->mark, label),
                      .owner_bytes = (uint16_t) class->shape.bytes};
    if (rs_probe_begin(&own->prober, object, &probe) &&
        !rs_probe_finish(&own->prober, worker->cache, true, &probe))
        put_aside(own, &probe);
}

static void flush(rs_inspector *self, rs_mark *mark) {
    rs_meter *meter = (rs_meter *)self;
    for (rs_meter_worker *own = meter->workers; own < meter->workers + meter->worker_count; own++) {
        own->prober.runner = mark->workers;
        finish_waiting(own);
        own->prober.runner = own->prober.adder.worker;
        rs_adder_flush(&own->prober.adder);
    }
}

static bool has_moved(const rs_heap_map *map, uint64_t position) {
    return map->zones[rs_zone_at(map, position)].moved;
}

static void forget(rs_inspector *self, rs_mark *mark, bool all) {
    rs_meter *meter = (rs_meter *)self;
    const rs_heap_map *map = &mark->map;
    for (uint32_t zone = 1; zone < map->zone_count; zone++) {
        if (all || map->zones[zone].moved)
            rs_totals_clear_row(&meter->sums.totals, zone);
    }
    if (all)
        rs_distinct_clear(&meter->sums.contents);
    for (rs_meter_worker *own = meter->workers; own < meter->workers + meter->worker_count; own++) {
        size_t count = all ? 0 : own->waiting_count;
        own->waiting_count = 0;
        for (rs_probe *probe = own->waiting; probe < own->waiting + count; probe++) {
            if (probe->target != RS_MOVED_TARGET && has_moved(map, probe->target))
                probe->target = RS_MOVED_TARGET;
            if (!has_moved(map, probe->owner))
                own->waiting[own->waiting_count++] = *probe;
        }
    }
}

static size_t meter_bytes(uint32_t workers) {
    return sizeof(rs_meter) + workers * sizeof(rs_meter_worker);
}

static size_t values_for(uint64_t heap_bytes) {
    size_t values = FEWEST_VALUES;
    while (values < MOST_VALUES && values * BYTES_A_VALUE < heap_bytes)
        values *= 2;
    return values;
}

rs_meter *rs_meter_open(rs_mark *mark, rs_waste_facts facts) {
    rs_meter *meter = rs_reserve(meter_bytes(mark->plan.workers));
    if (!meter)
        return NULL;
    meter->inspector =
        (rs_inspector){calloc(mark->classes.limit, sizeof(_Atomic bool)), inspect, flush, forget};
    meter->facts = facts;
    meter->worker_count = mark->plan.workers;
    rs_sites_open(&meter->sites);
    mark->classes.string_field = rs_fields_id(&mark->labels.fields, 0, (rs_field){.kind = RS_HOLDER_FIELD});
    bool whole =
        mark->classes.string_field && meter->inspector.ignored && rs_types_open(&meter->types, mark) &&
        rs_totals_open(&meter->sums.totals, mark->map.zone_limit, RS_MAX_SITES * RS_MEASURES, true) &&
        rs_distinct_open(&meter->sums.contents, values_for(facts.used_bytes));
    for (uint32_t i = 0; whole && i < meter->worker_count; i++) {
        rs_meter_worker *own = &meter->workers[i];
        own->prober = (rs_prober){
            {.shared = &meter->sums, .worker = &mark->workers[i]}, &meter->types, facts, &mark->workers[i]};
        own->cache = rs_cache_open(mark->heap);
        own->waiting_capacity = RS_WAITING_PROBES;
        own->waiting = rs_reserve(own->waiting_capacity * sizeof *own->waiting);
        whole = own->cache && own->waiting;
    }
    if (!whole) {
        rs_meter_close(meter);
        return NULL;
    }
    mark->plan.inspector = &meter->inspector;
    return meter;
}

void rs_meter_close(rs_meter *meter) {
    if (!meter)
        return;
    for (rs_meter_worker *own = meter->workers; own < meter->workers + meter->worker_count; own++) {
        rs_cache_close(own->cache);
        rs_release(own->waiting, own->waiting_capacity * sizeof *own->waiting);
    }
    free((void *)meter->inspector.ignored);
    rs_distinct_close(&meter->sums.contents);
    rs_totals_close(&meter->sums.totals);
    rs_types_close(&meter->types);
    rs_sites_close(&meter->sites);
    rs_release(meter, meter_bytes(meter->worker_count));
}
