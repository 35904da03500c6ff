#include "mark/found.h"

bool rs_shrink_label(rs_worker *worker, uint64_t card_word, uint64_t position, uint32_t *label) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t bit = rs_bit_of(map, position);
    uint32_t known = rs_label_in(card_word, rs_pair_of(bit));
    *label = rs_worker_meet(worker, known, *label);
    bool black = !(~__atomic_load_n(&map->marks[bit / 64], __ATOMIC_RELAXED) & rs_pair_bits(bit));
    if (*label != known && black)
        rs_worker_note(worker, &worker->relabelled, (rs_edge){.position = position, .label = known});
    return *label != known;
}

RS_HOT void mark_labelled(rs_worker *worker, bool sets, size_t count) {
    const rs_heap_map *map = &worker->mark->map;
    /* The cards' words have arrived by now, and say where the labels are. */
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = rs_bit_of(map, worker->found[i] & RS_POSITION_MASK);
        rs_label_prefetch(&map->card_labels[bit >> RS_CARD_BITS_SHIFT], rs_pair_of(bit));
    }
    for (size_t i = 0; i < count; i++)
        rs_reach_labelled(worker, map, sets, worker->found[i] & RS_POSITION_MASK,
                          (uint32_t)(worker->found[i] >> RS_LABEL_SHIFT), false);
}

static void make_grey(rs_worker *worker, const rs_heap_map *map, uint64_t position) {
    uint64_t bit = rs_bit_of(map, position);
    __atomic_fetch_or(&map->marks[bit / 64], rs_own_bit(bit), __ATOMIC_SEQ_CST);
    rs_dirty_card(worker, map, position);
}

static void mark_plain(rs_worker *worker, size_t count) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t *fresh = worker->found;
    size_t fresh_count = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        uint64_t position = worker->found[i];
        fresh[fresh_count] = position;
        fresh_count += !rs_is_marked(map, position);
    }
    if (worker->mark->plan.workers > 1) {
        for (size_t i = 0; i < fresh_count; i++)
            __builtin_prefetch(&map->marks[rs_bit_of(map, fresh[i]) / 64], 1);
    }
    for (size_t i = 0; i < fresh_count; i++)
        make_grey(worker, map, fresh[i]);
}

void rs_mark_found(rs_worker *worker, size_t count) {
    if (worker->mark->pass == RS_PASS_PLAIN)
        mark_plain(worker, count);
    else if (worker->mark->pass == RS_PASS_PATHS)
        mark_labelled(worker, false, count);
    else
        mark_labelled(worker, true, count);
    worker->found_count -= count;
    memmove(worker->found, worker->found + count, worker->found_count * sizeof *worker->found);
}

void rs_mark_grey(rs_worker *worker, uint64_t position, uint32_t label) {
    rs_mark *mark = worker->mark;
    RS_INVARIANT(rs_zone_at(&mark->map, position));
    if (mark->pass != RS_PASS_PLAIN)
        rs_reach_labelled(worker, &mark->map, mark->pass == RS_PASS_SETS, position, label, false);
    else if (!rs_is_marked(&mark->map, position))
        make_grey(worker, &mark->map, position);
}

/* An object that is grey again was put down as counted with the label that it had when it turned black. If
 * another worker put it down, its cell ends up that much too low. */
static void forget_relabelling(rs_worker *worker, uint64_t position) {
    rs_edges *edges = &worker->relabelled;
    for (size_t i = edges->count; i--;) {
        if (edges->list[i].position == position) {
            edges->list[i] = edges->list[--edges->count];
            return;
        }
    }
}

static void reset_labelled(rs_worker *worker, uint64_t position, bool grey) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t bit = rs_bit_of(map, position);
    uint64_t *card = &map->card_labels[bit >> RS_CARD_BITS_SHIFT];
    uint64_t word = rs_card_lock(card, true);
    uint64_t before = __atomic_fetch_and(&map->marks[bit / 64],
                                         ~rs_pair_bits(bit) | (grey ? rs_own_bit(bit) : 0), __ATOMIC_SEQ_CST);
    rs_card_unlock(card, word);
    if (grey && ~before & rs_pair_bits(bit))
        forget_relabelling(worker, position);
}

void rs_mark_reject(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    rs_heap_map *map = &mark->map;
    uint64_t bit = rs_bit_of(map, position);
    bool again = rs_worker_interrupted(worker);
    if (mark->pass != RS_PASS_PLAIN) {
        reset_labelled(worker, position, again);
    } else {
        rs_worker_forget_black(worker, position);
        if (again)
            __atomic_fetch_or(&map->marks[bit / 64], rs_own_bit(bit), __ATOMIC_SEQ_CST);
        else
            __atomic_fetch_and(&map->marks[bit / 64], ~rs_own_bit(bit), __ATOMIC_SEQ_CST);
    }
    if (again)
        rs_dirty_card(worker, map, position);
    else
        rs_worker_invalid(worker);
}
