/* One record for each thread that has entered a JNI critical section. That thread writes it, and one reader
 * takes it in. Nothing here locks or allocates, and no thread-local variable is used, because the
 * first use of one in a loaded library allocates. */
#pragma once

#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_THREAD_RECORDS 16384
#define RS_THREAD_RECORD_OBJECTS 8
#define RS_THREAD_RECORD_SITES 16 /* the last one takes the sections for which no other is left */
#define RS_THREAD_RECORD_HINT_BITS 16

/* A place from which a thread enters sections. */
typedef struct rs_site {
    uintptr_t frame;                        /* stands for the Java method; 0 if there is none */
    uintptr_t caller;                       /* the native code that called */
    _Atomic uint64_t count, ticks, longest; /* of finished sections */
    _Atomic bool estimated;                 /* not all of them were timed */
    /* Only the thread itself uses the rest. */
    uint8_t to_skip;  /* the next so many sections are not timed */
    uint32_t to_time; /* none is skipped until so many more have been timed */
    uint32_t typical; /* the ticks that a skipped one counts for */
} rs_site;

/* Marks a value of since that is no tick, but the number of a section which is not being timed. */
#define RS_UNTIMED (UINT64_C(1) << 63)

/* A section lasts from a thread's first Get to its last Release. The thread stores with release, and the
 * reader loads with acquire: so a reader that finds since the same before and after has read one section's
 * values. */
typedef struct rs_thread_record {
    _Alignas(128) _Atomic uint64_t key; /* publishes the claim: tid and the cleared counts */
    _Atomic uint64_t since;      /* tick at which the open section began, or 0; publishes site and objects */
    _Atomic uint32_t sections;   /* begun so far */
    _Atomic uint32_t site;       /* of the open or the latest section */
    _Atomic uint32_t site_count; /* publishes frame and caller of the sites below it */
    _Atomic uint32_t depth;      /* objects held now: the first of objects */
    _Atomic uint32_t deepest;    /* the most that the open or the latest section held at once */
    int32_t tid;
    _Atomic uintptr_t objects[RS_THREAD_RECORD_OBJECTS];
    const void *elements[RS_THREAD_RECORD_OBJECTS];
    rs_site sites[RS_THREAD_RECORD_SITES];
} rs_thread_record;

/* Zeroed memory that is never given back: a thread may be inside a hook at any time. The list need only be
 * readable at first. Atomics with no stated order are sequentially consistent. */
typedef struct rs_thread_records {
    /* In the top 16 bits, as in a key; 0 while nothing is recorded. The store in rs_thread_records_open pairs
     * with the acquire in rs_thread_records_key, and publishes all that the hooks were set up with. */
    _Atomic uint64_t round;
    /* A section of so many is long; 0 until the reader knows. It publishes nothing. */
    _Atomic uint64_t long_ticks;
    _Atomic uint32_t used;                            /* no record at or above this was ever claimed */
    _Atomic uint32_t writable;                        /* records; raised once make_writable has returned */
    bool (*make_writable)(void *start, size_t bytes); /* NULL if the whole list is */
    uint16_t rounds;
    _Atomic uint16_t hints[1 << RS_THREAD_RECORD_HINT_BITS]; /* guesses, which a key confirms */
    /* The keys again, packed for searching. The exchange in a claim pairs with the store that freed the
     * record. */
    _Atomic uint64_t claims[RS_THREAD_RECORDS];
    rs_thread_record list[RS_THREAD_RECORDS];
} rs_thread_records;

/* Starts recording with no records: those of earlier rounds count as free. */
void rs_thread_records_open(rs_thread_records *records);
void rs_thread_records_close(rs_thread_records *records);

/* For the thread that owns jni. */
rs_thread_record *rs_thread_records_search(rs_thread_records *records, uint64_t key);
/* NULL when all are taken. */
rs_thread_record *rs_thread_records_claim(rs_thread_records *records, uint64_t key, int32_t tid);

/* 0 while nothing is recorded. */
static inline uint64_t rs_thread_records_key(rs_thread_records *records, const JNIEnv *jni) {
    uint64_t round = atomic_load_explicit(&records->round, memory_order_acquire);
    return round ? round | (uintptr_t)jni : 0;
}

static inline _Atomic uint16_t *rs_thread_records_hint(rs_thread_records *records, uint64_t key) {
    return &records->hints[(key << 16) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RS_THREAD_RECORD_HINT_BITS)];
}

/* The calling thread's record, or NULL. */
static inline rs_thread_record *rs_thread_records_find(rs_thread_records *records, uint64_t key) {
    uint16_t hint = atomic_load_explicit(rs_thread_records_hint(records, key), memory_order_relaxed);
    if (hint == 0)
        return NULL;
    rs_thread_record *record = &records->list[hint - 1];
    if (atomic_load_explicit(&record->key, memory_order_relaxed) == key)
        return record;
    return rs_thread_records_search(records, key);
}

/* The thread is ending: the next one at its address gets a record of its own. */
void rs_thread_records_end(rs_thread_records *records, rs_thread_record *record);

/* For the reader. */
typedef enum rs_thread_record_state {
    RS_THREAD_RECORD_FREE,
    RS_THREAD_RECORD_RUNNING,
    RS_THREAD_RECORD_ENDED
} rs_thread_record_state;
rs_thread_record_state rs_thread_records_state(rs_thread_records *records, uint32_t index);
/* When the open section began, or 0. One that is not being timed is so from now on, and counts as begun now.
 */
uint64_t rs_thread_record_since(rs_thread_record *record);
/* Lets another thread claim an ended record. */
void rs_thread_records_free(rs_thread_records *records, uint32_t index);
/* Whether the record is the one that had this key, even if its thread has ended since. */
bool rs_thread_record_has_key(const rs_thread_record *record, uint64_t key);
