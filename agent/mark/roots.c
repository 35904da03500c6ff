#include "mark/roots.h"

#include "mark/found.h"
#include "mark/postponed.h"
#include "mark/tally.h"

enum { STEPS_A_ROOT = 4 };

static uint32_t label_of(rs_worker *worker, const rs_root *root, bool guessed) {
    rs_mark *mark = worker->mark;
    uint32_t label = guessed || root->kind == RS_ROOT_STACK
                         ? rs_worker_cross(worker, 0, guessed ? RS_FIELD_GUESSED : RS_FIELD_PASSING)
                         : 0;
    if (mark->pass == RS_PASS_PLAIN || (root->kind != RS_ROOT_JNI && root->kind != RS_ROOT_STACK))
        return label;
    rs_field stack = {.kind = RS_HOLDER_STACK, .owner = root->owner};
    return rs_worker_cross(
        worker, label,
        root->kind == RS_ROOT_JNI ? RS_FIELD_JNI : rs_fields_id(&mark->labels.fields, root->owner, stack));
}

/* Returns the object's zone, or 0. */
static uint32_t take_sure(rs_worker *worker, uint64_t position, uint32_t label, uint16_t rank) {
    rs_mark *mark = worker->mark;
    uint32_t zone = rs_zone_of_object(&mark->map, position);
    if (!zone && !worker->cache)
        rs_worker_invalid(worker);
    else if (!zone || rank > mark->rank) /* beside the application, it may be newer than the map */
        rs_worker_note(worker, &worker->deferred,
                       (rs_edge){position, label, RS_EDGE_OBJECT, rank, (uint16_t)zone});
    else
        rs_mark_grey(worker, position, label);
    return zone;
}

bool rs_mark_root(const rs_root *root, void *argument) {
    rs_worker *worker = argument;
    rs_mark *mark = worker->mark;
    /* A path that starts at a field says more than one that starts in a frame. */
    bool late = mark->pass == RS_PASS_PATHS && root->kind == RS_ROOT_STACK;
    uint32_t label = label_of(worker, root, false);
    uint16_t rank = mark->pass == RS_PASS_SETS ? mark->labels.sets.ranks[label] : RS_RANK_STRONG;
    take_sure(worker, root->address - mark->map.base, label, late ? RS_RANK_STACK : rank);
    return rs_worker_step(worker, STEPS_A_ROOT);
}

static bool is_worth_guessing(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    bool marked = rs_zone_of_object(&mark->map, position) && rs_is_marked(&mark->map, position);
    return (!marked || mark->pass == RS_PASS_SETS) && rs_guess_holds(worker, position);
}

static bool take_guess(const rs_root *root, void *argument) {
    rs_worker *worker = argument;
    uint64_t position = root->address - worker->mark->map.base;
    if (is_worth_guessing(worker, position))
        rs_mark_grey(worker, position, label_of(worker, root, true));
    return rs_worker_step(worker, STEPS_A_ROOT);
}

typedef struct labelled_visit {
    rs_worker *worker;
    uint32_t label;
} labelled_visit;

static bool take_constant(uintptr_t address, void *argument) {
    const labelled_visit *visit = argument;
    uint64_t position = address - visit->worker->mark->map.base;
    if (is_worth_guessing(visit->worker, position))
        rs_mark_grey(visit->worker, position, visit->label);
    return rs_worker_step(visit->worker, STEPS_A_ROOT);
}

static void take_constants(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    for (; mark->code_taken < mark->code.count; mark->code_taken++) {
        const rs_edge *code = &mark->code.list[mark->code_taken];
        mark->heap->visit_constants(code->position, take_constant, &(labelled_visit){worker, code->label});
    }
}

static bool take_unit_root(const rs_root *root, void *argument) {
    const labelled_visit *visit = argument;
    rs_mark *mark = visit->worker->mark;
    uint32_t zone = take_sure(visit->worker, root->address - mark->map.base, visit->label, mark->rank);
    atomic_store_explicit(&mark->map.zones[zone].class_roots, true, memory_order_relaxed);
    return rs_worker_step(visit->worker, STEPS_A_ROOT);
}

void rs_mark_unit(rs_worker *worker, uint32_t unit) {
    rs_mark *mark = worker->mark;
    uint32_t label = atomic_load_explicit(&mark->units[unit], memory_order_acquire) - 1;
    labelled_visit visit = {worker, rs_worker_cross(worker, label, 0)};
    mark->heap->visit_unit(mark->heap->units, unit, mark->plan.concurrent, take_unit_root, &visit);
    /* Zone 0 counts as moved by any pause. */
    if (rs_mark_behind(mark))
        mark->map.zones[0].class_roots = true;
}

void rs_mark_set_rank(rs_mark *mark, uint16_t rank) {
    rs_mark_flush(mark);
    mark->rank = rank;
    mark->tolerant |= rank >= RS_RANK_GUESSED;
}

static void take_pending(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    rs_edges *pending = &mark->pending;
    size_t kept = 0;
    for (size_t i = 0; i < pending->count && rs_worker_step(worker, 1); i++) {
        rs_edge edge = pending->list[i];
        if (edge.rank > mark->rank)
            pending->list[kept++] = edge;
        else if (rs_zone_of_object(&mark->map, edge.position))
            rs_mark_grey(worker, edge.position, edge.label);
    }
    pending->count = kept;
}

static void move_edges(rs_worker *worker, rs_edges *from, rs_edges *to) {
    for (size_t i = 0; i < from->count; i++)
        rs_worker_note(worker, to, from->list[i]);
    from->count = 0;
}

/* Moves what the workers have put aside into one list, and returns its lowest rank. */
static uint16_t gather(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        move_edges(worker, &mark->workers[i].deferred, &mark->pending);
        move_edges(worker, &mark->workers[i].code, &mark->code);
    }
    uint16_t lowest = rs_postponed_rank(mark);
    if (mark->code_taken < mark->code.count && lowest > RS_RANK_GUESSED)
        lowest = RS_RANK_GUESSED;
    for (size_t i = 0; i < mark->pending.count; i++)
        lowest = mark->pending.list[i].rank < lowest ? mark->pending.list[i].rank : lowest;
    return lowest;
}

/* With labels they are marked before any path can reach them, so that their static fields start paths. */
static void take_permanent_classes(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    if (mark->pass == RS_PASS_PLAIN)
        rs_worker_reach_unit(worker, 0, 0);
    else if (!atomic_exchange(&mark->units[0], 1))
        rs_mark_unit(worker, 0);
}

static bool advance(rs_worker *worker, uint16_t below_rank) {
    rs_mark *mark = worker->mark;
    if (!mark->sure_roots_taken) {
        rs_mark_set_rank(mark, RS_RANK_STRONG);
        mark->sure_roots_taken = true;
        take_permanent_classes(worker);
        mark->plan.visit_roots(mark->plan.roots, false, rs_mark_root, worker);
        return true;
    }
    uint16_t lowest = gather(worker);
    bool guess = lowest >= RS_RANK_GUESSED && !mark->guessed_roots_taken;
    lowest = guess ? RS_RANK_GUESSED : lowest;
    if (lowest >= below_rank)
        return false;
    rs_mark_set_rank(mark, lowest);
    if (guess) {
        mark->guessed_roots_taken = true;
        mark->code_taken = 0;
        mark->plan.visit_roots(mark->plan.roots, true, take_guess, worker);
    }
    if (lowest == RS_RANK_GUESSED)
        take_constants(worker);
    take_pending(worker);
    rs_queue_postponed(worker);
    return true;
}

/* Returns whether a pause came between, and left some. */
static bool uncount_all(rs_mark *mark) {
    bool left = false;
    for (rs_worker *worker = mark->workers; worker < mark->workers + mark->plan.workers; worker++) {
        if (worker->cache)
            rs_cache_renew(worker->cache);
        rs_uncount_relabelled(worker);
        left |= worker->relabelled.count != 0;
    }
    return left;
}

bool rs_mark_advance(rs_worker *worker, uint16_t below_rank) {
    rs_mark *mark = worker->mark;
    RS_INVARIANT(worker->outside || rs_queues_idle(&mark->queues));
    if (worker->cache)
        rs_cache_renew(worker->cache);
    if (advance(worker, below_rank) || uncount_all(mark))
        return true;
    rs_mark_flush(mark);
    rs_mark_need(mark, !rs_labels_out_of_room(&mark->labels) && !mark->classes.out_of_room);
    return false;
}
