/* One marking of the heap, and the workers' share of it. A scan and a survey are both this marker: one reads
 * the heap in place inside a safepoint, the other through a cache beside the running application. */
#pragma once

#include "mark/cache.h"
#include "mark/classes.h"
#include "mark/heap_map.h"
#include "mark/queues.h"
#include "mark/totals.h"

/* A packet is a bin that may hold grey objects, or a slice: a run of slots within one bin. */
typedef enum rs_packet_kind { RS_PACKET_BIN = 1, RS_PACKET_ELEMENTS, RS_PACKET_FRAMES } rs_packet_kind;
enum { RS_SLICE_SLOTS = 1 << 14 };

static inline uint64_t rs_packet(rs_packet_kind kind, uint64_t position, uint64_t slots) {
    return position << 17 | slots << 2 | kind;
}

static inline rs_packet_kind rs_packet_kind_of(uint64_t packet) {
    return (rs_packet_kind)(packet & 3);
}

static inline uint64_t rs_packet_slots(uint64_t packet) {
    return packet >> 2 & (2 * RS_SLICE_SLOTS - 1);
}

static inline uint64_t rs_packet_position(uint64_t packet) {
    return packet >> 17;
}

typedef enum rs_ending {
    RS_MARK_RUNNING,
    RS_MARK_OUT_OF_TIME,
    RS_MARK_OUT_OF_ROOM,
    RS_MARK_INTERRUPTED,
    RS_MARK_INVALID /* a real object holds a reference that leads to none */
} rs_ending;

enum { RS_READY_OBJECTS = 1024, RS_FOUND_REFERENCES = 1024 };

/* Sums for the current region, with the keys that are not zero. */
typedef struct rs_sums {
    uint64_t *sums;
    uint32_t *keys;
    size_t count;
} rs_sums;

typedef struct rs_worker {
    _Alignas(RS_CACHE_LINE) struct rs_mark *mark;
    struct rs_task *task;
    uint32_t index;
    rs_worker_stats *stats;
    bool outside; /* its thread is still reporting the JVM's roots */

    size_t bin;         /* the bin at hand, or SIZE_MAX */
    uint32_t region;    /* 1 + the region of the sums */
    rs_sums references; /* by 1 + target region */
    rs_sums bytes;      /* by class id */
    uint64_t *objects;  /* by class id, for the whole marking */
    uint32_t steps;     /* since the last look at the clock */

    /* Black objects that are being fetched, and references whose marks are. */
    size_t ready_head, ready_tail, found_count;
    uint64_t ready[RS_READY_OBJECTS];
    uint64_t found[RS_FOUND_REFERENCES];
} rs_worker;

typedef struct rs_loaded {
    uintptr_t slots[2];    /* of its mirror and its resolved constants */
    uintptr_t owner;       /* 0 if it is never unloaded */
    const rs_class *class; /* NULL if it can have no instance */
    bool taken;
} rs_loaded;

typedef struct rs_mark {
    rs_heap_map map;
    rs_classes classes;
    rs_totals references; /* by source region, then 1 + target region */
    rs_totals bytes;      /* by region, then class id */
    rs_stack frames;      /* slices of virtual threads' stacks, which wait for the doubtful pass */
    rs_worker *workers;
    uint32_t worker_count;
    size_t worker_bytes;
    rs_loaded *loaded; /* in a scan, by owner */
    size_t loaded_count, permanent_count;

    rs_cache *cache; /* NULL inside a safepoint */
    uint64_t deadline_ns;
    const _Atomic bool *interrupt;
    uint64_t recoveries;               /* how often a survey found a lost queue again */
    uint64_t searched, searched_bytes; /* where it last looked for one */

    /* Whether the objects now reached may be dead or none at all. It changes only while the queues are idle.
     */
    _Atomic bool doubtful;
    _Atomic rs_ending ending;
    rs_queues queues;
} rs_mark;

/* Sets up a zeroed mark with room for the loaded classes. Close it even if that fails. */
bool rs_mark_open(rs_mark *mark, uint32_t workers, bool concurrent, size_t class_count);
void rs_mark_close(rs_mark *mark);

/* The first reason stands. */
void rs_mark_end(rs_mark *mark, rs_ending ending);

static inline bool rs_mark_running(rs_mark *mark) {
    return atomic_load_explicit(&mark->ending, memory_order_relaxed) == RS_MARK_RUNNING;
}

/* Counts steps of work, looks at the clock now and then, and returns whether to go on. */
bool rs_worker_step(rs_worker *worker, uint32_t steps);

/* Root visitors, whose argument is a worker. A candidate is marked only if an object starts there. */
bool rs_mark_root(uintptr_t address, void *worker);
bool rs_mark_candidate(uintptr_t address, void *worker);

/* Does the work of a packet, and pushes all that it leads to. */
void rs_mark_packet(rs_worker *worker, uint64_t packet);
/* Hands the worker's sums to the totals. */
void rs_worker_flush(rs_worker *worker);

/* Queues a bin, unless it is queued. */
void rs_worker_queue_bin(rs_worker *worker, size_t bin);
void rs_worker_push(rs_worker *worker, uint64_t packet);

/* A reference leads to no object. That ends the marking, unless what is reached now is doubtful anyway. */
void rs_worker_invalid(rs_worker *worker);

static inline void rs_sums_add(rs_sums *sums, uint32_t key, uint64_t amount) {
    sums->keys[sums->count] = key;
    sums->count += !sums->sums[key];
    sums->sums[key] += amount;
}

/* What the worker counts from now on belongs to the region of this position. */
static inline void rs_worker_enter(rs_worker *worker, uint64_t position) {
    const rs_heap_map *map = &worker->mark->map;
    uint32_t region = map->regions[position >> map->bin_shift];
    if (region != worker->region) {
        rs_worker_flush(worker);
        worker->region = region;
    }
}

/* A range of the heap, or NULL unless all of it is in use. In a survey it lasts until another bin is read. */
const char *rs_worker_view(rs_worker *worker, uint64_t position, uint64_t bytes);

/* Within a packet: count a reference, and mark its target in due course. */
void rs_worker_follow(rs_worker *worker, uint64_t position);
void rs_worker_follow_slot(rs_worker *worker, const char *slot);

/* Queues the slots from start to end in slices. Slices of frames wait for the doubtful pass. */
void rs_split(rs_worker *worker, rs_packet_kind kind, uint64_t start, uint64_t end, uint64_t slot_size);
/* Gives each region its part of an object that leaves its bin, or may have a region to itself. */
void rs_count_large(rs_worker *worker, uint64_t position, uint64_t bytes, uint32_t id);

/* Follows the references in a stack chunk if the collector has mapped them, and else queues its frames. */
void rs_scan_chunk(rs_worker *worker, uint64_t position, const rs_shape *shape, uint64_t bytes);
/* Follows each word of some frames that could be a reference. */
void rs_guess_frames(rs_worker *worker, uint64_t position, uint64_t words);

/* The class and size of the object at a position; NULL unless a whole one is there. */
rs_class *rs_worker_object_at(rs_worker *worker, uint64_t position, uint64_t *bytes);

/* In a survey: an object refers to itself. If that is a queue's node that was taken, finds the queue again.
 */
void rs_recover_queue(rs_worker *worker, uint64_t position, rs_class *node);
