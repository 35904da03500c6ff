#include "mark/found.h"

/* With less work than this, as along a list, a reference is followed at once into any bin. */
enum { FEW_OBJECTS = 16, FEW_PACKETS = 4 };
/* Of a label's repeats, this many are noted for each doubling of their number. */
enum { SAMPLE_BITS = 3 };

static uint64_t *card_of(const rs_heap_map *map, uint64_t position) {
    return &map->card_labels[position >> map->bit_shift >> RS_CARD_SHIFT];
}

static uint32_t pair_of(const rs_heap_map *map, uint64_t position) {
    return (position >> map->bit_shift >> 1) % RS_CARD_PAIRS;
}

/* Which other path had reached the object tells the fields that share their data. */
static inline void note_repeat(rs_worker *worker, const rs_heap_map *map, uint64_t position, uint32_t label) {
    uint64_t count = ++worker->paths[label].repeats;
    int weight = 63 - __builtin_clzl(count >> SAMPLE_BITS | 1);
    uint32_t other = 0;
    if (!(count & ((UINT64_C(1) << weight) - 1)) &&
        rs_label_read(card_of(map, position), pair_of(map, position), &other) && other / 2 != label / 2)
        rs_worker_note(worker, &worker->repeats,
                       (rs_edge){.position = other, .label = label, .rank = (uint16_t)weight});
}

/* Returns whether the object is now the caller's to scan, which it can be only if that is wanted. */
static inline __attribute__((always_inline)) bool reach(rs_worker *worker, rs_heap_map *map, bool sets,
                                                        uint64_t position, uint32_t label, bool wanted) {
    rs_mark *mark = worker->mark;
    uint64_t *card = card_of(map, position);
    uint32_t pair = pair_of(map, position);
    uint64_t bit = position >> map->bit_shift;
    uint64_t *marks = &map->marks[bit / 64];
    uint64_t both = UINT64_C(3) << (bit & 62);
    uint32_t known = 0;
    if (__atomic_load_n(marks, __ATOMIC_ACQUIRE) & both) {
        if (!sets) {
            note_repeat(worker, map, position, label);
            return false;
        }
        /* A set only shrinks, so even an old one shows that there is nothing to do. */
        if (rs_label_read(card, pair, &known) && rs_worker_meet(worker, known, label) == known)
            return false;
    }
    uint64_t word = rs_card_lock(card, mark->plan.workers > 1);
    uint64_t state = __atomic_load_n(marks, __ATOMIC_RELAXED);
    bool changed = !(state & both);
    if (!changed && sets) {
        known = rs_label_in(word, pair);
        label = rs_worker_meet(worker, known, label);
        changed = label != known;
        wanted = false;
        if (changed && (state & both) == both)
            rs_worker_note(worker, &worker->relabelled, (rs_edge){.position = position, .label = known});
    }
    if (changed) {
        if (!rs_label_write(&word, pair, label, &worker->chunks, &mark->labels.chunks))
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
        __atomic_store_n(marks, (state & ~both) | (wanted ? both : UINT64_C(1) << bit % 64),
                         __ATOMIC_RELEASE);
    }
    rs_card_unlock(card, word);
    if (changed && !wanted)
        rs_dirty_card(worker, map, position);
    return changed && wanted;
}

static size_t room_for_ready(const rs_worker *worker) {
    size_t ready = worker->ready_tail - worker->ready_head;
    return worker->bin != SIZE_MAX && ready < RS_READY_OBJECTS / 2 ? RS_READY_OBJECTS / 2 - ready : 0;
}

static bool has_little_work(const rs_worker *worker, size_t fresh) {
    /* A survey would have to give up the copies that it has. */
    return !worker->mark->cache && worker->ready_tail - worker->ready_head + fresh <= FEW_OBJECTS &&
           rs_queue_length(&worker->mark->queues.own[worker->index]) < FEW_PACKETS;
}

static inline __attribute__((always_inline)) void mark_labelled(rs_worker *worker, bool sets, size_t count) {
    rs_heap_map map = worker->mark->map;
    bool careful = worker->mark->cache;
    bool follow = has_little_work(worker, count);
    size_t room = room_for_ready(worker);
    for (size_t i = 0; i < count; i++) {
        uint64_t position = worker->found[i] & RS_POSITION_MASK;
        bool wanted = room && (follow || position >> map.bin_shift == worker->bin);
        if (reach(worker, &map, sets, position, (uint32_t)(worker->found[i] >> RS_LABEL_SHIFT), wanted)) {
            rs_make_ready(worker, &map, careful, worker->found[i]);
            room--;
        }
    }
}

static void mark_plain(rs_worker *worker, size_t count) {
    rs_mark *mark = worker->mark;
    rs_heap_map map = mark->map;
    uint64_t *found = worker->found;
    size_t fresh = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        found[fresh] = found[i];
        fresh += !rs_pair_at(&map, found[i]);
    }
    if (mark->plan.workers > 1) {
        for (size_t i = 0; i < fresh; i++)
            __builtin_prefetch(&map.marks[found[i] >> map.bit_shift >> 6], 1);
    }
    bool follow = has_little_work(worker, fresh);
    size_t room = room_for_ready(worker);
    for (size_t i = 0; i < fresh; i++) {
        if (!room || (!follow && found[i] >> map.bin_shift != worker->bin)) {
            rs_make_grey(worker, &map, found[i]);
        } else if (rs_make_black(&map, found[i])) {
            rs_make_ready(worker, &map, mark->cache, found[i]);
            room--;
        }
    }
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
        reach(worker, &mark->map, mark->pass == RS_PASS_SETS, position, label, false);
    else if (!rs_pair_at(&mark->map, position))
        rs_make_grey(worker, &mark->map, position);
}

void rs_claim_labelled_card(rs_worker *worker, uint64_t start) {
    const rs_heap_map *map = &worker->mark->map;
    bool careful = worker->mark->cache;
    uint64_t *card = card_of(map, start);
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
    uint64_t word = mark->pass == RS_PASS_PLAIN ? 0 : rs_card_lock(card_of(map, position), true);
    __atomic_fetch_and(&map->marks[bit / 64], ~cleared, __ATOMIC_SEQ_CST);
    if (mark->pass != RS_PASS_PLAIN)
        rs_card_unlock(card_of(map, position), word);
    if (again)
        rs_dirty_card(worker, map, position);
    else
        rs_worker_invalid(worker);
}
