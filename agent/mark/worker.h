/* A worker's book-keeping: its sums, its packets, the references that it puts aside, and the clock. */
#pragma once

#include "mark/mark.h"

#define RS_HOT static inline __attribute__((always_inline))

bool rs_worker_look(rs_worker *worker);

/* Counts steps of work, looks at the clock and the account now and then, and returns whether to go on. */
static inline bool rs_worker_step(rs_worker *worker, uint32_t steps) {
    enum { STEPS_A_LOOK = 512 };
    worker->steps += steps;
    return worker->steps >= STEPS_A_LOOK ? rs_worker_look(worker) : rs_mark_running(worker->mark);
}

/* Hands the worker's sums to the totals. */
void rs_worker_flush(rs_worker *worker);
/* Those of all workers, while the queues are idle. */
void rs_mark_flush(rs_mark *mark);

void rs_worker_push(rs_worker *worker, uint64_t packet);
/* Queues a bin, unless it is queued. */
void rs_worker_queue_bin(rs_worker *worker, size_t bin);

/* Makes a bin the worker's own, if it is in the given state. The worker must have none. */
bool rs_worker_take_bin(rs_worker *worker, size_t bin, rs_bin_state from);
/* Without labels: takes back its claim to an object of its bin. */
void rs_worker_forget_black(rs_worker *worker, uint64_t position);
/* With nothing ready: gives its bin up, if it has one, and puts what it has made black into the shared marks.
 */
void rs_worker_leave_bin(rs_worker *worker);

/* A reference leads to no object. That ends the marking, unless it is tolerant now. */
void rs_worker_invalid(rs_worker *worker);

/* Ends the marking if there is no memory for the edge. */
void rs_worker_note(rs_worker *worker, rs_edges *edges, rs_edge edge);

/* Queues the slots from start to end in slices. */
void rs_worker_split(rs_worker *worker, rs_frames frames, uint64_t start, uint64_t end, uint32_t label);

/* A mirror or an instance of one of a unit's classes is live, and so are the unit's roots. */
void rs_worker_reach_unit(rs_worker *worker, uint32_t unit, uint32_t label);

static inline void rs_sums_add(rs_sums *sums, uint32_t key, uint64_t amount) {
    uint64_t sum = sums->sums[key];
    if (__builtin_expect(!sum, 0))
        sums->keys[sums->count++] = key;
    sums->sums[key] = sum + amount;
}

/* Whether a pause has cut a survey's reading short, so that what is not copied yet has to wait. */
static inline bool rs_worker_interrupted(const rs_worker *worker) {
    return worker->cache && worker->cache->interrupted;
}

/* What the worker counts from now on belongs to the zone of this position. */
static inline void rs_worker_enter(rs_worker *worker, uint64_t position) {
    uint32_t zone = rs_zone_at(&worker->mark->map, position);
    if (__builtin_expect(zone != worker->zone, 0)) {
        rs_worker_flush(worker);
        worker->zone = zone;
    }
}

static inline uint32_t rs_worker_recall(rs_worker *worker, rs_question question, uint32_t label,
                                        uint32_t with) {
    return rs_labels_recall(&worker->mark->labels, &worker->memo, question, label, with);
}

/* The label that a reference in a field hands on. */
static inline uint32_t rs_worker_cross(rs_worker *worker, uint32_t label, uint32_t field) {
    const rs_mark *mark = worker->mark;
    if (mark->pass == RS_PASS_SETS) {
        uint32_t mask = mark->labels.fields.list[field].mask;
        return mask ? rs_worker_recall(worker, RS_ASK_SET, label, mask) : label;
    }
    if (mark->pass == RS_PASS_PLAIN)
        return 0;
    return field >= RS_FIRST_HOLDER ? rs_worker_recall(worker, RS_ASK_PATH, label & ~1U, field) : label | 1;
}

static inline uint32_t rs_worker_meet(rs_worker *worker, uint32_t label, uint32_t other) {
    return label == other || !label ? label : rs_worker_recall(worker, RS_ASK_MEET, label, other);
}

/* The key under which the second pass counts an object. */
static inline uint32_t rs_worker_cell(rs_worker *worker, uint32_t label, uint32_t class_id) {
    uint32_t cell = rs_worker_recall(worker, RS_ASK_CELL, label, class_id);
    rs_mark_need(worker->mark, cell);
    return cell;
}

/* Does what is needed once for each class and label that objects have. Returns the key that they count under.
 */
static inline uint32_t rs_worker_admit(rs_worker *worker, const rs_class *class, uint32_t label) {
    if (__builtin_expect(class->unit, 0))
        rs_worker_reach_unit(worker, class->unit, label);
    return worker->mark->pass == RS_PASS_SETS ? rs_worker_cell(worker, label, class->id) : class->id;
}

RS_HOT void rs_worker_count(rs_worker *worker, rs_pass pass, uint32_t key, uint32_t label, uint64_t bytes) {
    rs_sums_add(&worker->tallies, key, bytes + RS_ONE_OBJECT);
    if (pass == RS_PASS_PATHS) {
        worker->paths[label].bytes += bytes;
        worker->paths[label].objects++;
    }
}
