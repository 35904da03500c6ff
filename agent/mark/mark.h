/* One marking of a heap, and the workers' share of it. A scan and a survey are both this marker: one reads
 * the heap in place inside a safepoint, the other through copies beside the running application.
 *
 * A pass begins with rs_mark_begin. Workers then take packets from the queues and hand them to
 * rs_mark_packet, and whenever the queues are idle one of them calls rs_mark_advance, until that has nothing
 * left. task.h runs the workers. */
#pragma once

#include "mark/cache.h"
#include "mark/classes.h"
#include "mark/heap_map.h"
#include "mark/invariant.h"
#include "mark/label_store.h"
#include "mark/labels.h"
#include "mark/queues.h"
#include "mark/totals.h"

typedef enum rs_frames { RS_NO_FRAMES, RS_FRAMES, RS_COLOURED_FRAMES } rs_frames;

/* A run of an array's elements, or of the words of a parked virtual thread's frames, within one bin. */
typedef struct rs_slice {
    struct rs_slice *next; /* in its worker's list */
    uint64_t position;
    uint32_t count; /* 0 once its memory has moved */
    uint32_t label;
    rs_frames frames;
} rs_slice;

enum { RS_SLICE_SLOTS = 1 << 14 };

typedef enum rs_packet_kind {
    RS_PACKET_BIN = 1,   /* that may hold grey objects */
    RS_PACKET_SLICE,     /* its address */
    RS_PACKET_UNIT,      /* of classes, whose roots are to be taken */
    RS_PACKET_POSTPONED, /* a bin with references whose turn has come */
    RS_PACKET_STALE      /* a position, from which a survey is to read its bin's black objects again */
} rs_packet_kind;

enum { RS_PACKET_KIND_BITS = 3 };

static inline uint64_t rs_packet(rs_packet_kind kind, uint64_t subject) {
    return subject << RS_PACKET_KIND_BITS | kind;
}

static inline rs_packet_kind rs_kind_of_packet(uint64_t packet) {
    return (rs_packet_kind)(packet % (1 << RS_PACKET_KIND_BITS));
}

typedef enum rs_ending {
    RS_MARK_RUNNING,
    RS_MARK_OUT_OF_TIME,
    RS_MARK_OUT_OF_ROOM,
    RS_MARK_TOO_MANY_CLASSES, /* were loaded since they were listed */
    RS_MARK_INTERRUPTED,
    RS_MARK_STARTING_OVER, /* a survey's pass, which rs_mark_begin then does */
    RS_MARK_INVALID        /* a real object holds a reference that leads to none */
} rs_ending;

enum { RS_READY_OBJECTS = 1024, RS_FOUND_REFERENCES = 1024 };

/* A position and a label travel in one word. */
enum { RS_LABEL_SHIFT = 64 - RS_LABEL_BITS };
#define RS_POSITION_MASK ((UINT64_C(1) << RS_LABEL_SHIFT) - 1)

/* Sums for the current zone, with the keys that are not zero. */
typedef struct rs_sums {
    uint64_t *sums;
    uint32_t *keys;
    size_t count;
} rs_sums;

/* What the first pass found with one label. */
typedef struct rs_path_sums {
    uint64_t bytes, objects;
    uint64_t native_bytes; /* with the weights of roles: see off_heap.h */
    uint64_t repeats;      /* references to objects that were marked already */
} rs_path_sums;

/* Enough of any object to tell its class and its length, whether or not it has one. */
enum { RS_HEADER_BYTES = 24, RS_BIN_WORDS = RS_MAX_BIN_CARDS * RS_CARD_WORDS };

/* The bin whose objects a worker is scanning. Most references stay within it, and need few checks. */
typedef struct rs_own_bin {
    bool held;
    uint64_t start;
    uint64_t reach; /* a header at less than this from the start is in use; 0 without a bin */
    /* Without labels, what turns black is noted here, and goes into the shared marks a word at a time. */
    size_t word_count;
    uint16_t words[RS_BIN_WORDS + 1];
    uint64_t black[RS_BIN_WORDS];
} rs_own_bin;

/* All that the marker's loop needs of a simple class, in one cache line. */
typedef struct rs_known_class {
    _Alignas(64) uint64_t inverse; /* of the bits of a header that tell the class: a zeroed one is none */
    uint64_t slots;                /* as in rs_class */
    uint64_t named;                /* the slots that change a label */
    const rs_class *class;
    uint32_t bytes;
    uint32_t element_bytes; /* 0 for an instance */
    bool elements;          /* they are references */
    uint32_t label, key;    /* of the last object, and under which that was counted */
} rs_known_class;

enum { RS_KNOWN_BITS = 10 };

/* The class of more than half of some objects, if there is one. */
typedef struct rs_majority {
    uint32_t class_id, lead;
} rs_majority;

typedef struct rs_worker {
    _Alignas(RS_LINE_ALIGNMENT) struct rs_mark *mark;
    struct rs_task *task;
    uint32_t index;
    rs_worker_stats *stats;
    bool outside; /* its thread is still reporting the JVM's roots */

    uint32_t zone;      /* of the sums */
    rs_sums references; /* by target zone */
    rs_sums tallies;    /* by class id, or by cell in the second pass */
    uint32_t steps;     /* since the last look at the clock */
    uint32_t unflushed; /* objects in the tallies, at most */
    uint64_t scanned;   /* objects, in all passes */
    uint64_t effort;    /* steps, likewise */
    rs_edges deferred;
    rs_majority finalizable;

    /* Return addresses in the frames of parked virtual threads: the new ones, and all that it has seen. */
    rs_edges code;
    rs_index known_code;

    /* Black objects of its bin that are being fetched, and references out of it whose marks are. */
    size_t ready_head, ready_tail, found_count;
    uint64_t ready[RS_READY_OBJECTS];
    uint64_t found[RS_FOUND_REFERENCES];

    rs_own_bin own;
    rs_known_class known[1 << RS_KNOWN_BITS];

    /* In a survey: */
    rs_cache *cache;     /* NULL inside a safepoint */
    rs_edges remembered; /* the slots that lead from old zones into young ones */
    rs_slice *slices;
    uint8_t *sightings; /* by class id: see watched.h */

    /* With labels: */
    rs_path_sums *paths; /* by label */
    /* A sample of the repeats: position has the target with its label, and rank the logarithm of the weight.
     */
    rs_edges repeats;
    rs_edges relabelled; /* objects that were counted with a label that they no longer have */
    rs_chunk_supply chunks;
    rs_label_memo memo;
} rs_worker;

/* See watched.h. */
typedef struct rs_watched_slot {
    uint64_t object, target; /* the target is RS_POSITION_MASK once it has moved */
    rs_class *class;         /* of the object; NULL once that has moved */
    uint32_t offset, field;
    uint16_t rank;
    uint16_t round; /* in which it was last looked at */
} rs_watched_slot;

typedef struct rs_counts {
    rs_totals references; /* by source zone, then target zone */
    rs_totals tallies;    /* by zone, then class id or cell */
} rs_counts;

/* Visits the sure or the guessed roots, but for those of classes. A stack's owner is a number for its pool.
 */
typedef void rs_root_source(void *source, bool guessed, rs_root_visitor *visitor, void *argument);

typedef struct rs_mark_plan {
    uint32_t workers;
    bool concurrent; /* a survey */
    bool with_holders;
    rs_root_source *visit_roots;
    uint32_t (*pool_of_thread)(void *roots, uintptr_t thread); /* 0 if it is not known */
    void *roots;
    const _Atomic bool *interrupt;
    /* If not NULL, each worker calls it every few hundred objects, and may be kept waiting there. */
    void (*pace)(void *pacer);
    void *pacer;
    struct rs_inspector *inspector; /* may be NULL */
} rs_mark_plan;

typedef struct rs_mark {
    const rs_heap_description *heap;
    rs_mark_plan plan;
    rs_heap_map map;
    rs_classes classes;
    rs_labels labels;
    rs_worker *workers;
    void *sums; /* of all workers */
    size_t sums_bytes, paid_bytes;
    rs_arena slices;
    uint64_t deadline_ns;

    /* In a survey: */
    uint64_t pauses; /* the collector's count at which the map and the marks hold */
    rs_watched_slot *watched;
    _Atomic size_t watched_count; /* it may run past the limit */
    size_t watched_limit;

    /* These change only while the queues are idle. */
    rs_pass pass;
    rs_counts *counts; /* by_class, or by_cell in the second pass */
    uint16_t rank;
    bool tolerant; /* what is reached now may be dead, or no object at all */
    bool sure_roots_taken, guessed_roots_taken;
    rs_edges pending;
    rs_edges code;     /* gathered from the workers */
    size_t code_taken; /* so many have had their constants guessed at */

    rs_counts by_class, by_cell;
    _Atomic uint32_t *units;         /* 1 + the label with which each is reached; 0 while it is not */
    _Atomic uint8_t postponed_ranks; /* of all bins */
    _Atomic bool guessed_frames;     /* those of a parked virtual thread had to be guessed */

    _Atomic rs_ending ending;
    rs_queues queues;
} rs_mark;

/* Sets up a zeroed mark. Close it even if that fails. The description must outlast it. */
bool rs_mark_open(rs_mark *mark, const rs_heap_description *heap, const rs_mark_plan *plan);
void rs_mark_close(rs_mark *mark);

/* With no worker at work: starts a pass, or the same one afresh. The second one needs rs_install_candidates
 * first. */
void rs_mark_begin(rs_mark *mark, rs_pass pass);

/* With no worker at work: forgets what labels meant, and gives their memory back. False if memory ran out. */
bool rs_mark_forget_labels(rs_mark *mark);

/* The live bytes that have been counted in a zone, or in all. Flush first. */
uint64_t rs_mark_zone_bytes(const rs_mark *mark, const rs_counts *counts, uint32_t zone);
uint64_t rs_mark_live_bytes(const rs_mark *mark, const rs_counts *counts);

/* The first reason stands. */
static inline void rs_mark_end(rs_mark *mark, rs_ending ending) {
    rs_ending running = RS_MARK_RUNNING;
    atomic_compare_exchange_strong(&mark->ending, &running, ending);
}

/* Ends the marking unless there was memory for something. */
static inline void rs_mark_need(rs_mark *mark, bool granted) {
    if (__builtin_expect(!granted, 0))
        rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
}

static inline bool rs_mark_running(rs_mark *mark) {
    return atomic_load_explicit(&mark->ending, memory_order_relaxed) == RS_MARK_RUNNING;
}

/* Whether the collector may have moved objects since a survey last caught up with it. */
static inline bool rs_mark_behind(const rs_mark *mark) {
    return mark->plan.concurrent && mark->pauses != mark->heap->pause_count();
}
