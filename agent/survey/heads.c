#include "survey/heads.h"

#include "mark/marker.h"
#include "mark/slots.h"
#include "mark/watched.h"

/* A node that leads to no more than this leads nowhere. */
enum { FEW_OBJECTS = 64, FEW_BYTES = 16 << 10 };
enum { MOST_TRIES = 8, MOST_CATCHES = 2, PAGES_BEHIND = 1, PAGES_AHEAD = 64, LONG_LIST_OBJECTS = 1024 };

typedef struct walk {
    rs_worker *worker;
    uint64_t objects[FEW_OBJECTS];
    size_t count;
    bool vacant;  /* the first object has a slot that is null, or points at itself */
    bool cut_off; /* the latter, as a queue leaves a node */
} walk;

/* False if there are too many. */
static bool walk_slots(walk *state, uint64_t start, uint64_t count, bool first) {
    rs_variant variant = rs_variant_of(state->worker->mark);
    rs_scanner scanner = rs_scanner_open(state->worker);
    for (uint64_t at = start; at < start + count * rs_slot_size(variant); at += rs_slot_size(variant)) {
        const char *slot = rs_view(state->worker, at, rs_slot_size(variant));
        uint64_t target = 0;
        bool set = slot && rs_decode(&scanner, variant, slot, &target);
        target = set ? target : state->objects[0];
        state->cut_off |= first && set && target == state->objects[0];
        state->vacant |= first && target == state->objects[0];
        size_t known = 0;
        while (known < state->count && state->objects[known] != target)
            known++;
        if (known == FEW_OBJECTS)
            return false;
        state->objects[known] = target;
        state->count += known == state->count;
    }
    return true;
}

static bool walk_ends_soon(walk *state) {
    rs_worker *worker = state->worker;
    uint64_t bytes = 0;
    for (size_t i = 0; i < state->count && (!i || state->vacant); i++) {
        rs_object_view object = rs_worker_object_at(worker, state->objects[i]);
        if (!object.class)
            continue;
        const rs_shape *shape = &object.class->shape;
        const rs_field_run *runs = (const rs_field_run *)shape->runs;
        bool few = (bytes += object.bytes) <= FEW_BYTES;
        if (few && shape->form == RS_FORM_REFERENCE_ARRAY)
            few = walk_slots(state, state->objects[i] + shape->bytes,
                             rs_u32_at(object.start, worker->mark->heap->layout.length_offset), false);
        for (uint32_t k = 0; few && k < shape->run_count; k++)
            few = walk_slots(state, state->objects[i] + runs[k].offset, runs[k].count, !i);
        if (!few)
            return false;
    }
    return true;
}

/* Whether an object looks like a node that has lost its list. What has merely been replaced is counted
 * already, and its successor must not be counted too. */
static bool leads_nowhere(rs_worker *worker, uint64_t position) {
    walk state = {.worker = worker, .objects = {position}, .count = 1};
    return walk_ends_soon(&state) && state.vacant;
}

/* The last node of a list leads nowhere too, but nothing is lost behind it. */
static bool is_cut_off(rs_worker *worker, uint64_t position) {
    walk state = {.worker = worker, .objects = {position}, .count = 1};
    rs_cache_renew(worker->cache);
    return walk_ends_soon(&state) && state.cut_off;
}

static bool decode(rs_worker *worker, const char *slot, uint64_t *target) {
    const rs_scanner scanner = rs_scanner_open(worker);
    return slot && rs_decode(&scanner, rs_variant_of(worker->mark), slot, target) &&
           *target < scanner.map->span;
}

/* As it is at this moment, whatever the cache has. */
static bool read_head(rs_worker *worker, const rs_watched_slot *slot, uint64_t *head) {
    const rs_heap_description *heap = worker->mark->heap;
    uint64_t copy = 0;
    rs_read read = {&copy, heap->base + slot->object + slot->offset, heap->layout.reference_size, false};
    return slot->class && rs_cache_read(worker->cache, &read, 1) && decode(worker, (const char *)&copy, head);
}

/* A queue's next nodes tend to lie after its head, and a stack's before it. */
static void copy_around(rs_worker *worker, uint64_t position, size_t most) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t pages[PAGES_BEHIND + PAGES_AHEAD];
    uint64_t in_bin = position % (UINT64_C(1) << map->bin_shift);
    size_t count = 0;
    for (uint64_t at = position - (in_bin < PAGES_BEHIND * RS_PAGE ? 0 : PAGES_BEHIND * RS_PAGE);
         at < position + most * RS_PAGE && at < rs_bin_end(map, position); at += RS_PAGE)
        pages[count++] = at;
    rs_cache_renew(worker->cache);
    rs_cache_load(worker->cache, pages, count);
}

static uint64_t objects_scanned(const rs_mark *mark) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        sum += mark->workers[i].scanned;
    return sum;
}

/* Returns false if there is nothing new to follow. The slot's target becomes the head that it tried. */
static bool follow_once(rs_tracer *tracer, rs_watched_slot *slot) {
    rs_mark *mark = tracer->mark;
    rs_worker *worker = mark->workers;
    uint64_t first = 0;
    uint64_t head = 0;
    if (!read_head(worker, slot, &first) || !rs_zone_of_object(&mark->map, first))
        rs_catch_up(tracer);
    if (!read_head(worker, slot, &first) || rs_is_marked(&mark->map, first))
        return slot->class && worker->cache->interrupted;
    uint32_t label = rs_worker_cross(worker, rs_label_of(mark, slot->object), slot->field);
    copy_around(worker, first, 2);
    if (read_head(worker, slot, &head) && head != first)
        copy_around(worker, head, PAGES_AHEAD);
    if (read_head(worker, slot, &head)) {
        slot->target = head;
        rs_mark_from_slot(worker, slot->object + slot->offset, head, label);
    }
    rs_work_off(tracer);
    return true;
}

static void follow(rs_tracer *tracer, rs_watched_slot *slot, rs_heads *heads) {
    rs_mark *mark = tracer->mark;
    rs_class *class = slot->class;
    uint64_t at_first = objects_scanned(mark);
    int tries = 0;
    int catches = 0;
    for (uint64_t before = at_first;
         tries < MOST_TRIES && catches < MOST_CATCHES && rs_mark_running(mark) && follow_once(tracer, slot);
         tries++, before = objects_scanned(mark))
        catches += objects_scanned(mark) - before > FEW_OBJECTS;
    uint32_t zone = slot->target < mark->map.span ? rs_zone_at(&mark->map, slot->target) : 0;
    heads->lost |= tries == MOST_TRIES && !catches && zone && !mark->map.zones[zone].young &&
                   is_cut_off(mark->workers, slot->target);
    if (objects_scanned(mark) - at_first < LONG_LIST_OBJECTS)
        return;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        heads->found_class |= !rs_is_watched(&mark->workers[i], class);
    class->traits |= RS_TRAIT_HEADS;
}

static bool has_moved_on(rs_worker *worker, const rs_watched_slot *slot) {
    const rs_mark *mark = worker->mark;
    const char *copy = rs_view(worker, slot->object + slot->offset, mark->heap->layout.reference_size);
    uint64_t head = 0;
    return decode(worker, copy, &head) && head != slot->target && !rs_is_marked(&mark->map, head) &&
           (slot->target == RS_POSITION_MASK || leads_nowhere(worker, slot->target));
}

bool rs_follow_heads(rs_tracer *tracer, rs_heads *heads) {
    rs_mark *mark = tracer->mark;
    rs_worker *worker = mark->workers;
    bool any = false;
    rs_cache_renew(worker->cache);
    for (size_t i = 0, count = rs_watched_count(mark); i < count && rs_worker_step(worker, 1); i++) {
        rs_watched_slot *slot = &mark->watched[i];
        bool due = slot->rank <= mark->rank || slot->rank < RS_RANK_STACK;
        if (!slot->class || slot->round == heads->round || !due)
            continue;
        slot->round = heads->round;
        bool moved_on = has_moved_on(worker, slot);
        if (worker->cache->interrupted) {
            rs_catch_up(tracer);
            moved_on = slot->class && has_moved_on(worker, slot);
        }
        if (moved_on)
            follow(tracer, slot, heads);
        any |= moved_on;
    }
    return any;
}
