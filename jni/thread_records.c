#include "jni/thread_records.h"

#define ROUND_SHIFT 48
#define ENDED UINT64_C(1) /* a JNIEnv is aligned, so a key's low bit is spare */

static bool same_round(uint64_t key, uint64_t other) {
    return key >> ROUND_SHIFT == other >> ROUND_SHIFT;
}

void rs_thread_records_open(rs_thread_records *holders) {
    if (++holders->rounds == 0)
        holders->rounds = 1;
    atomic_store(&holders->round, (uint64_t)holders->rounds << ROUND_SHIFT);
}

void rs_thread_records_close(rs_thread_records *holders) {
    atomic_store(&holders->round, 0);
}

static rs_thread_record *remember(rs_thread_records *holders, uint64_t key, uint32_t index) {
    atomic_store_explicit(rs_thread_records_hint(holders, key), (uint16_t)(index + 1), memory_order_relaxed);
    return &holders->list[index];
}

rs_thread_record *rs_thread_records_search(rs_thread_records *holders, uint64_t key) {
    uint32_t used = atomic_load(&holders->used);
    for (uint32_t index = 0; index < used; index++)
        if (atomic_load_explicit(&holders->claims[index], memory_order_relaxed) == key)
            return remember(holders, key, index);
    return NULL;
}

static void clear(rs_thread_record *holder) {
    atomic_store_explicit(&holder->since, 0, memory_order_relaxed);
    atomic_store_explicit(&holder->sections, 0, memory_order_relaxed);
    atomic_store_explicit(&holder->site, 0, memory_order_relaxed);
    atomic_store_explicit(&holder->site_count, 0, memory_order_relaxed);
    atomic_store_explicit(&holder->depth, 0, memory_order_relaxed);
    atomic_store_explicit(&holder->deepest, 0, memory_order_relaxed);
}

rs_thread_record *rs_thread_records_claim(rs_thread_records *holders, uint64_t key, int32_t tid) {
    for (uint32_t index = 0; index < RS_THREAD_RECORDS; index++) {
        uint64_t claim = atomic_load_explicit(&holders->claims[index], memory_order_relaxed);
        if (same_round(claim, key))
            continue;
        /* A thread that slept through a change of round must not take the new round's records. */
        if (!same_round(atomic_load(&holders->round), key))
            return NULL;
        if (!atomic_compare_exchange_strong(&holders->claims[index], &claim, key))
            continue;
        uint32_t used = atomic_load(&holders->used);
        while (used <= index && !atomic_compare_exchange_weak(&holders->used, &used, index + 1))
            continue;
        rs_thread_record *holder = remember(holders, key, index);
        clear(holder);
        holder->tid = tid;
        atomic_store_explicit(&holder->key, key, memory_order_release);
        return holder;
    }
    return NULL;
}

void rs_thread_records_end(rs_thread_records *holders, rs_thread_record *holder) {
    atomic_fetch_or(&holders->claims[holder - holders->list], ENDED);
    atomic_store_explicit(&holder->since, 0, memory_order_relaxed);
    atomic_fetch_or(&holder->key, ENDED);
}

rs_thread_record_state rs_thread_records_state(rs_thread_records *holders, uint32_t index) {
    uint64_t key = atomic_load_explicit(&holders->list[index].key, memory_order_acquire);
    if (key == 0 || !same_round(key, atomic_load_explicit(&holders->round, memory_order_relaxed)))
        return RS_THREAD_RECORD_FREE;
    return key & ENDED ? RS_THREAD_RECORD_ENDED : RS_THREAD_RECORD_RUNNING;
}

void rs_thread_records_free(rs_thread_records *holders, uint32_t index) {
    atomic_store(&holders->list[index].key, 0);
    atomic_store(&holders->claims[index], 0);
}

bool rs_thread_record_has_key(const rs_thread_record *holder, uint64_t key) {
    return (atomic_load(&holder->key) & ~ENDED) == key;
}
