#include "mark/roots.h"

#include "mark/found.h"
#include "mark/objects.h"

enum { STEPS_A_ROOT = 4, FINALIZING_SAMPLE = 16 };

static uint32_t region_of(const rs_mark *mark, uint64_t position) {
    bool in_use = position < mark->map.span && position % sizeof(uint64_t) == 0 &&
                  rs_heap_map_holds(&mark->map, position, mark->heap->layout.smallest);
    return in_use ? mark->map.regions[position >> mark->map.bin_shift] : 0;
}

static uint32_t label_of(rs_worker *worker, const rs_root *root, bool guessed) {
    rs_mark *mark = worker->mark;
    uint32_t label =
        guessed || root->kind == RS_ROOT_STACK ? rs_worker_cross(worker, 0, RS_FIELD_PASSING) : 0;
    if (mark->pass == RS_PASS_PLAIN || (root->kind != RS_ROOT_JNI && root->kind != RS_ROOT_STACK))
        return label;
    rs_field stack = {.kind = RS_HOLDER_STACK, .owner = root->owner};
    return rs_worker_cross(
        worker, label,
        root->kind == RS_ROOT_JNI ? RS_FIELD_JNI : rs_fields_id(&mark->labels.fields, root->owner, stack));
}

/* Returns 1 + the object's region, or 0. */
static uint32_t take_sure(rs_worker *worker, uint64_t position, uint32_t label, uint16_t rank) {
    rs_mark *mark = worker->mark;
    uint32_t region = region_of(mark, position);
    if (!region && !mark->trail)
        rs_worker_invalid(worker);
    else if (!region || rank > mark->rank) /* beside the application, it may be newer than the map */
        rs_worker_note(worker, &worker->deferred,
                       (rs_edge){position, label, RS_EDGE_OBJECT, rank, (uint16_t)region});
    else
        rs_mark_grey(worker, position, label);
    return region;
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
    bool marked = region_of(mark, position) && rs_is_marked(&mark->map, position);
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
    uint32_t region = take_sure(visit->worker, root->address - mark->map.base, visit->label, mark->rank);
    if (mark->trail)
        mark->trail->unit_targets[region] = true;
    return rs_worker_step(visit->worker, STEPS_A_ROOT);
}

void rs_mark_unit(rs_worker *worker, uint32_t unit) {
    rs_mark *mark = worker->mark;
    uint32_t label = atomic_load_explicit(&mark->units[unit], memory_order_acquire) - 1;
    labelled_visit visit = {worker, rs_worker_cross(worker, label, 0)};
    mark->heap->visit_unit(mark->heap->units, unit, mark->cache, take_unit_root, &visit);
    /* Region 0 counts as moved by any pause. */
    if (mark->cache && mark->cache->pauses != mark->heap->pause_count())
        mark->trail->unit_targets[0] = true;
}

void rs_mark_set_rank(rs_mark *mark, uint16_t rank) {
    rs_mark_flush(mark);
    mark->rank = rank;
    mark->tolerant |= rank >= RS_RANK_GUESSED;
}

/* Counts an object that waits for its finalizer. Now and then its class gets a vote, and the class of more
 * than half of them wins. */
static void count_finalizing(rs_worker *worker, uint64_t position, uint32_t region, size_t number) {
    rs_mark *mark = worker->mark;
    if (!rs_totals_adjust(&mark->counts->tallies, region - 1, RS_SUM_FINALIZING, 0, 1, worker->stats))
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
    const rs_class *class = number % FINALIZING_SAMPLE ? NULL : rs_worker_object_at(worker, position).class;
    if (!class)
        return;
    if (!mark->finalizing_lead)
        mark->finalizing_class = class->id;
    if (class->id == mark->finalizing_class)
        mark->finalizing_lead++;
    else
        mark->finalizing_lead--;
}

static void take_pending(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    rs_edges *pending = &mark->pending;
    size_t kept = 0;
    /* Counted before any is marked: one may lead to another. */
    for (size_t i = 0, found = 0;
         mark->rank == RS_RANK_FINALIZING && mark->pass != RS_PASS_SETS && i < pending->count; i++) {
        const rs_edge *edge = &pending->list[i];
        uint32_t region = edge->rank == mark->rank ? region_of(mark, edge->position) : 0;
        if (region && !rs_is_marked(&mark->map, edge->position))
            count_finalizing(worker, edge->position, region, found++);
    }
    for (size_t i = 0; i < pending->count && rs_worker_step(worker, 1); i++) {
        rs_edge edge = pending->list[i];
        if (edge.rank > mark->rank)
            pending->list[kept++] = edge;
        else if (edge.kind == RS_EDGE_FRAMES)
            rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, edge.position));
        else if (region_of(mark, edge.position))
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
    uint16_t lowest = mark->code_taken < mark->code.count ? RS_RANK_GUESSED : RS_RANK_END;
    for (size_t i = 0; i < mark->pending.count; i++)
        lowest = mark->pending.list[i].rank < lowest ? mark->pending.list[i].rank : lowest;
    return lowest;
}

static bool advance(rs_worker *worker, uint16_t below_rank) {
    rs_mark *mark = worker->mark;
    if (!mark->sure_roots_taken) {
        rs_mark_set_rank(mark, RS_RANK_STRONG);
        mark->sure_roots_taken = true;
        rs_worker_reach_unit(worker, 0, 0);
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
    return true;
}

bool rs_mark_advance(rs_worker *worker, uint16_t below_rank) {
    if (worker->mark->cache)
        rs_cache_renew(worker->mark->cache);
    bool advanced = advance(worker, below_rank);
    rs_uncount_relabelled(worker);
    advanced |= worker->relabelled.count != 0; /* a pause came between */
    if (!advanced)
        rs_mark_flush(worker->mark);
    return advanced;
}
