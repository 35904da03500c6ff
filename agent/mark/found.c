#include "mark/found.h"

RS_HOT void mark_labelled(rs_worker *worker, bool sets, size_t count) {
    const rs_heap_map map = worker->mark->map;
    for (size_t i = 0; i < count; i++)
        rs_reach_labelled(worker, &map, sets, worker->found[i] & RS_POSITION_MASK,
                          (uint32_t)(worker->found[i] >> RS_LABEL_SHIFT), false);
}

static void mark_plain(rs_worker *worker, size_t count) {
    rs_heap_map map = worker->mark->map;
    uint64_t *fresh = worker->found;
    size_t fresh_count = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        uint64_t position = worker->found[i];
        fresh[fresh_count] = position;
        fresh_count += !rs_pair_at(&map, position);
    }
    if (worker->mark->plan.workers > 1) {
        for (size_t i = 0; i < fresh_count; i++)
            __builtin_prefetch(&map.marks[fresh[i] >> map.bit_shift >> 6], 1);
    }
    for (size_t i = 0; i < fresh_count; i++)
        rs_make_grey(worker, &map, fresh[i]);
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
    if (mark->pass != RS_PASS_PLAIN)
        rs_reach_labelled(worker, &mark->map, mark->pass == RS_PASS_SETS, position, label, false);
    else if (!rs_pair_at(&mark->map, position))
        rs_make_grey(worker, &mark->map, position);
}

void rs_claim_labelled_card(rs_worker *worker, uint64_t start) {
    const rs_heap_map *map = &worker->mark->map;
    bool careful = worker->mark->cache;
    uint64_t *card = rs_card_of(map, start);
    uint64_t *marks = &map->marks[start >> map->bit_shift >> 6];
    uint64_t word = rs_card_lock(card, worker->mark->plan.workers > 1);
    for (uint32_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t state = __atomic_load_n(&marks[i], __ATOMIC_RELAXED);
        uint64_t pairs = ((state ^ state >> 1) & RS_EVEN_BITS) * 3;
        __atomic_store_n(&marks[i], state | pairs, __ATOMIC_RELEASE);
        for (uint64_t grey = state & pairs; grey; grey &= grey - 1) {
            uint32_t bit = i * 64 + (uint32_t)__builtin_ctzl(grey);
            rs_make_ready(worker, map, careful,
                          (start + ((uint64_t)bit << map->bit_shift)) | (uint64_t)rs_label_in(word, bit / 2)
                                                                            << RS_LABEL_SHIFT);
        }
    }
    rs_card_unlock(card, word);
}

/* A survey may have put the object down as counted with the label that it had when it turned black. */
static void forget_relabelling(rs_worker *worker, uint64_t position) {
    rs_edges *edges = &worker->relabelled;
    for (size_t i = edges->count; i--;) {
        if (edges->list[i].position == position) {
            edges->list[i] = edges->list[--edges->count];
            return;
        }
    }
}

void rs_mark_reject(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    rs_heap_map *map = &mark->map;
    uint64_t bit = position >> map->bit_shift;
    bool again = mark->cache && mark->cache->interrupted;
    uint64_t cleared = (UINT64_C(3) << (bit & 62)) & ~(again ? UINT64_C(1) << bit % 64 : 0);
    if (again && rs_pair_at(map, position) != 3)
        forget_relabelling(worker, position);
    if (mark->pass == RS_PASS_PLAIN)
        rs_worker_publish_black(worker);
    uint64_t word = mark->pass == RS_PASS_PLAIN ? 0 : rs_card_lock(rs_card_of(map, position), true);
    __atomic_fetch_and(&map->marks[bit / 64], ~cleared, __ATOMIC_SEQ_CST);
    if (mark->pass != RS_PASS_PLAIN)
        rs_card_unlock(rs_card_of(map, position), word);
    if (again)
        rs_dirty_card(worker, map, position);
    else
        rs_worker_invalid(worker);
}
