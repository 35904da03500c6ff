#include "mark/postponed.h"

/* A bit of a set of ranks stands for each of these. */
static const uint16_t RANKS[] = {RS_RANK_THREAD_LOCALS, RS_RANK_SOFT,  RS_RANK_QUEUED,
                                 RS_RANK_FINALIZING,    RS_RANK_FINAL, RS_RANK_GUESSED,
                                 RS_RANK_GUESSED_SOFT};

static uint8_t ranks_up_to(uint16_t rank) {
    uint8_t set = 0;
    for (size_t i = 0; i < RS_COUNT(RANKS); i++)
        set |= (uint8_t)((RANKS[i] <= rank) << i);
    return set;
}

static void add_ranks(_Atomic uint8_t *set, uint8_t ranks) {
    if (~atomic_load_explicit(set, memory_order_relaxed) & ranks)
        atomic_fetch_or(set, ranks);
}

void rs_postpone(rs_mark *mark, uint64_t position, uint16_t rank) {
    rs_heap_map *map = &mark->map;
    size_t bin = position >> map->bin_shift;
    uint64_t bit = rs_bit_of(map, position);
    uint8_t ranks = (uint8_t)((ranks_up_to(rank) + 1) / 2);
    if (!(atomic_load_explicit(&map->bins[bin].written, memory_order_relaxed) & RS_POSTPONED))
        rs_mark_need(mark, rs_heap_map_write(map, bin, RS_POSTPONED));
    __atomic_fetch_or(&map->postponed[bit / 64], rs_own_bit(bit), __ATOMIC_RELAXED);
    add_ranks(&map->bins[bin].postponed_ranks, ranks);
    add_ranks(&mark->postponed_ranks, ranks);
}

uint16_t rs_postponed_rank(const rs_mark *mark) {
    return mark->postponed_ranks ? RANKS[__builtin_ctz(mark->postponed_ranks)] : RS_RANK_END;
}

void rs_queue_postponed(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    const rs_heap_map *map = &mark->map;
    uint8_t due = ranks_up_to(mark->rank);
    if (!(atomic_fetch_and(&mark->postponed_ranks, (uint8_t)~due) & due))
        return;
    for (size_t i = 0; i < map->used_bin_count; i++) {
        if (atomic_fetch_and(&map->bins[map->used_bins[i]].postponed_ranks, (uint8_t)~due) & due)
            rs_worker_push(worker, rs_packet(RS_PACKET_POSTPONED, map->used_bins[i]));
    }
}

static void resume_object(rs_worker *worker, uint64_t position, rs_resume *resume) {
    enum { STEPS = 2 };
    rs_object_view object = rs_worker_object_at(worker, position);
    if (object.class)
        resume(worker, position, &object);
    if (rs_worker_interrupted(worker))
        rs_postpone(worker->mark, position, worker->mark->rank);
    rs_worker_step(worker, STEPS);
}

void rs_resume_postponed(rs_worker *worker, size_t bin, rs_resume *resume) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t start = (uint64_t)bin << map->bin_shift;
    if (!rs_zone_at(map, start))
        return;
    rs_worker_enter(worker, start);
    if (worker->cache)
        rs_worker_copy_cards(worker, bin, map->postponed);
    size_t first = rs_bit_of(map, start) / 64;
    for (size_t word = first; word < first + rs_bin_cards(map) * RS_CARD_WORDS; word++) {
        uint64_t *bitmap = &map->postponed[word];
        uint64_t bits =
            __atomic_load_n(bitmap, __ATOMIC_RELAXED) ? __atomic_exchange_n(bitmap, 0, __ATOMIC_RELAXED) : 0;
        for (; bits; bits &= bits - 1)
            resume_object(worker, rs_lowest_position(map, word, bits), resume);
    }
}
