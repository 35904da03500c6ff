#include "mark/worker.h"

#include "mark/inspector.h"
#include "os/account.h"
#include "os/clock.h"

bool rs_worker_look(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    worker->effort += worker->steps;
    worker->steps = 0;
    if (mark->plan.pace)
        mark->plan.pace(mark->plan.pacer);
    if (atomic_load_explicit(mark->plan.interrupt, memory_order_relaxed))
        rs_mark_end(mark, RS_MARK_INTERRUPTED);
    else if (rs_now_ns() > mark->deadline_ns)
        rs_mark_end(mark, RS_MARK_OUT_OF_TIME);
    rs_mark_need(mark, !rs_account_overdrawn());
    return rs_mark_running(mark);
}

static void flush_sums(rs_worker *worker, rs_totals *totals, rs_sums *sums) {
    if (!sums->count)
        return;
    RS_INVARIANT(worker->zone);
    rs_mark_need(worker->mark,
                 rs_totals_add(totals, worker->zone, sums->keys, sums->count, sums->sums, worker->stats));
    sums->count = 0;
}

/* What is first reached at a late rank is also summed by itself. */
static void add_to_rank(rs_sums *tallies, uint16_t rank, uint64_t bytes) {
    if (rank == RS_RANK_SOFT || rank == RS_RANK_GUESSED_SOFT)
        rs_sums_add(tallies, RS_SUM_SOFT, bytes);
    if (rank == RS_RANK_FINALIZING)
        rs_sums_add(tallies, RS_SUM_FINALIZING, bytes);
    if (rank >= RS_RANK_GUESSED)
        rs_sums_add(tallies, RS_SUM_GUESSED, bytes);
}

void rs_worker_flush(rs_worker *worker) {
    rs_mark *mark = worker->mark;
    rs_sums *tallies = &worker->tallies;
    uint64_t all = 0;
    for (size_t i = 0; i < tallies->count; i++)
        all += tallies->sums[tallies->keys[i]];
    if (mark->pass != RS_PASS_SETS) {
        worker->stats->objects += all / RS_ONE_OBJECT;
        if (all)
            add_to_rank(tallies, mark->rank, all % RS_ONE_OBJECT);
    }
    flush_sums(worker, &mark->counts->references, &worker->references);
    flush_sums(worker, &mark->counts->tallies, tallies);
    worker->unflushed = 0;
}

void rs_mark_flush(rs_mark *mark) {
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        rs_worker_flush(&mark->workers[i]);
    rs_inspector_flush(mark);
}

void rs_worker_push(rs_worker *worker, uint64_t packet) {
    rs_queues *queues = &worker->mark->queues;
    rs_mark_need(worker->mark,
                 (worker->outside ? rs_queues_push_outside : rs_queues_push)(queues, worker->index, packet));
}

static void write_marks(rs_mark *mark, size_t bin) {
    if (!(atomic_load_explicit(&mark->map.bins[bin].written, memory_order_relaxed) & RS_MARKS))
        rs_mark_need(mark, rs_heap_map_write(&mark->map, bin, RS_MARKS));
}

/* Sequentially consistent, like the cards: see marks.h. */
void rs_worker_queue_bin(rs_worker *worker, size_t bin) {
    uint8_t *state = &worker->mark->map.bins[bin].state;
    write_marks(worker->mark, bin);
    uint8_t known = __atomic_load_n(state, __ATOMIC_SEQ_CST);
    while (known == RS_BIN_IDLE || known == RS_BIN_OWNED) {
        uint8_t next = known == RS_BIN_IDLE ? RS_BIN_QUEUED : RS_BIN_OWNED_AND_DIRTY;
        if (__atomic_compare_exchange_n(state, &known, next, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
            if (next == RS_BIN_QUEUED)
                rs_worker_push(worker, rs_packet(RS_PACKET_BIN, bin));
            return;
        }
    }
}

bool rs_worker_take_bin(rs_worker *worker, size_t bin, rs_bin_state from) {
    const rs_heap_map *map = &worker->mark->map;
    uint8_t expected = from;
    if (!__atomic_compare_exchange_n(&map->bins[bin].state, &expected, RS_BIN_OWNED, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        return false;
    write_marks(worker->mark, bin);
    rs_own_bin *own = &worker->own;
    own->start = (uint64_t)bin << map->bin_shift;
    uint64_t filled = 0;
    for (uint32_t part = RS_BLOCK; part == RS_BLOCK && filled >> map->bin_shift == 0; filled += part)
        part = map->filled[(own->start + filled) >> RS_BLOCK_SHIFT];
    own->reach = filled < RS_HEADER_BYTES ? 0 : filled - RS_HEADER_BYTES + 1;
    own->held = true;
    rs_worker_enter(worker, own->start);
    return true;
}

static void publish_black(const rs_heap_map *map, rs_own_bin *own) {
    uint64_t *marks = &map->marks[rs_bit_of(map, own->start) / 64];
    for (size_t i = 0; i < own->word_count; i++) {
        __atomic_fetch_or(&marks[own->words[i]], own->black[own->words[i]], __ATOMIC_RELAXED);
        own->black[own->words[i]] = 0;
    }
    own->word_count = 0;
}

void rs_worker_forget_black(rs_worker *worker, uint64_t position) {
    rs_own_bin *own = &worker->own;
    uint64_t bit = rs_bit_of(&worker->mark->map, position - own->start);
    size_t word = bit / 64;
    if (word >= RS_BIN_WORDS || (own->black[word] &= ~rs_pair_bits(bit)))
        return;
    for (size_t i = own->word_count; i--;) {
        if (own->words[i] == word) {
            own->words[i] = own->words[--own->word_count];
            return;
        }
    }
}

void rs_worker_leave_bin(rs_worker *worker) {
    const rs_heap_map *map = &worker->mark->map;
    rs_own_bin *own = &worker->own;
    if (!own->held)
        return;
    publish_black(map, own);
    own->reach = 0;
    own->held = false;
    /* Publishes the marks to the bin's next owner. */
    size_t bin = own->start >> map->bin_shift;
    if (__atomic_exchange_n(&map->bins[bin].state, RS_BIN_IDLE, __ATOMIC_SEQ_CST) == RS_BIN_OWNED_AND_DIRTY)
        rs_worker_queue_bin(worker, bin);
}

void rs_worker_invalid(rs_worker *worker) {
    if (!worker->mark->tolerant)
        rs_mark_end(worker->mark, RS_MARK_INVALID);
}

void rs_worker_note(rs_worker *worker, rs_edges *edges, rs_edge edge) {
    rs_mark_need(worker->mark, rs_edges_add(edges, edge));
}

void rs_worker_split(rs_worker *worker, rs_frames frames, uint64_t start, uint64_t end, uint32_t label) {
    rs_mark *mark = worker->mark;
    uint64_t size = frames ? sizeof(uintptr_t) : mark->heap->layout.reference_size;
    for (uint64_t stop = 0; start < end; start = stop) {
        stop = start + RS_SLICE_SLOTS * size < end ? start + RS_SLICE_SLOTS * size : end;
        stop = stop < rs_bin_end(&mark->map, start) ? stop : rs_bin_end(&mark->map, start);
        rs_slice *slice = rs_arena_take(&mark->slices, sizeof *slice);
        rs_mark_need(mark, slice);
        if (!slice)
            return;
        *slice = (rs_slice){worker->slices, start, (uint32_t)((stop - start) / size), label, frames};
        worker->slices = slice;
        rs_worker_push(worker, rs_packet(RS_PACKET_SLICE, (uintptr_t)slice));
    }
}

void rs_worker_reach_unit(rs_worker *worker, uint32_t unit, uint32_t label) {
    _Atomic uint32_t *reached = &worker->mark->units[unit];
    /* Both pair with the load in rs_mark_unit, and publish what the label means. */
    uint32_t known = atomic_load_explicit(reached, memory_order_acquire);
    while (!known || worker->mark->pass == RS_PASS_SETS) {
        uint32_t next = 1 + (known ? rs_worker_meet(worker, known - 1, label) : label);
        if (next == known)
            return;
        if (atomic_compare_exchange_strong(reached, &known, next)) {
            rs_worker_push(worker, rs_packet(RS_PACKET_UNIT, unit));
            return;
        }
    }
}
