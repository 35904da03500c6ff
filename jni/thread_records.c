#include "jni/thread_records.h"

#include "jni/ticks.h"

#define RECORDS_AT_ONCE 128
#define ROUND_SHIFT 48
#define ENDED UINT64_C(1) /* a JNIEnv is aligned, so a key's low bit is spare */

static bool same_round(uint64_t key, uint64_t other) {
    return key >> ROUND_SHIFT == other >> ROUND_SHIFT;
}

void rs_thread_records_open(rs_thread_records *records) {
    if (++records->rounds == 0)
        records->rounds = 1;
    atomic_store(&records->round, (uint64_t)records->rounds << ROUND_SHIFT);
}

void rs_thread_records_close(rs_thread_records *records) {
    atomic_store(&records->round, 0);
}

static rs_thread_record *remember(rs_thread_records *records, uint64_t key, uint32_t index) {
    atomic_store_explicit(rs_thread_records_hint(records, key), (uint16_t)(index + 1), memory_order_relaxed);
    return &records->list[index];
}

rs_thread_record *rs_thread_records_search(rs_thread_records *records, uint64_t key) {
    uint32_t used = atomic_load(&records->used);
    for (uint32_t index = 0; index < used; index++)
        if (atomic_load_explicit(&records->claims[index], memory_order_relaxed) == key)
            return remember(records, key, index);
    return NULL;
}

static void clear(rs_thread_record *record) {
    atomic_store_explicit(&record->since, 0, memory_order_relaxed);
    atomic_store_explicit(&record->sections, 0, memory_order_relaxed);
    atomic_store_explicit(&record->site, 0, memory_order_relaxed);
    atomic_store_explicit(&record->site_count, 0, memory_order_relaxed);
    atomic_store_explicit(&record->depth, 0, memory_order_relaxed);
    atomic_store_explicit(&record->deepest, 0, memory_order_relaxed);
}

static void raise_to(_Atomic uint32_t *count, uint32_t least) {
    uint32_t present = atomic_load(count);
    while (present < least && !atomic_compare_exchange_weak(count, &present, least))
        continue;
}

static bool make_room(rs_thread_records *records, uint32_t index) {
    if (!records->make_writable || index < atomic_load(&records->writable))
        return true;
    uint32_t count = (index / RECORDS_AT_ONCE + 1) * RECORDS_AT_ONCE;
    if (!records->make_writable(records->list, count * sizeof *records->list))
        return false;
    raise_to(&records->writable, count);
    return true;
}

rs_thread_record *rs_thread_records_claim(rs_thread_records *records, uint64_t key, int32_t tid) {
    for (uint32_t index = 0; index < RS_THREAD_RECORDS; index++) {
        uint64_t claim = atomic_load_explicit(&records->claims[index], memory_order_relaxed);
        if (same_round(claim, key))
            continue;
        /* A thread that slept through a change of round must not take the new round's records. */
        if (!same_round(atomic_load(&records->round), key) || !make_room(records, index))
            return NULL;
        if (!atomic_compare_exchange_strong(&records->claims[index], &claim, key))
            continue;
        raise_to(&records->used, index + 1);
        rs_thread_record *record = remember(records, key, index);
        clear(record);
        record->tid = tid;
        atomic_store_explicit(&record->key, key, memory_order_release);
        return record;
    }
    return NULL;
}

void rs_thread_records_end(rs_thread_records *records, rs_thread_record *record) {
    atomic_fetch_or(&records->claims[record - records->list], ENDED);
    atomic_store_explicit(&record->since, 0, memory_order_relaxed);
    atomic_fetch_or(&record->key, ENDED);
}

rs_thread_record_state rs_thread_records_state(rs_thread_records *records, uint32_t index) {
    uint64_t key = atomic_load_explicit(&records->list[index].key, memory_order_acquire);
    if (key == 0 || !same_round(key, atomic_load_explicit(&records->round, memory_order_relaxed)))
        return RS_THREAD_RECORD_FREE;
    return key & ENDED ? RS_THREAD_RECORD_ENDED : RS_THREAD_RECORD_RUNNING;
}

uint64_t rs_thread_record_since(rs_thread_record *record) {
    uint64_t since = atomic_load(&record->since);
    if (!(since & RS_UNTIMED))
        return since;
    /* The exchange fails unless the same section is still open, so the age is never too high. */
    uint64_t now = rs_ticks();
    return atomic_compare_exchange_strong(&record->since, &since, now) ? now : 0;
}

void rs_thread_records_free(rs_thread_records *records, uint32_t index) {
    atomic_store(&records->list[index].key, 0);
    atomic_store(&records->claims[index], 0);
}

bool rs_thread_record_has_key(const rs_thread_record *record, uint64_t key) {
    return (atomic_load(&record->key) & ~ENDED) == key;
}
