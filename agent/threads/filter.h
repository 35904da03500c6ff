/* A set of thread ids: one byte per id in a reserved mapping, which takes memory only where it is written.
 * Ids are remapped so that threads started one after another write to different cache lines.
 * The inline calls take no lock, and are safe in a signal handler. Only the first write to a chunk is a
 * system call. A byte publishes nothing but itself.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kernel's largest pid_max. */
#define RS_MAX_TID (1 << 22)
/* The remap keeps an id within its chunk. */
#define RS_FILTER_CHUNK (1 << 16)
#define RS_FILTER_CHUNKS (RS_MAX_TID / RS_FILTER_CHUNK + 1)
#define RS_FILTER_BYTES ((size_t)RS_FILTER_CHUNKS * RS_FILTER_CHUNK)

/* A zeroed one is closed: it accepts nothing, and ignores what is added. */
typedef struct rs_filter {
    _Atomic uint8_t *_Atomic bytes; /* rs_filter_open's store pairs with rs_filter_byte's acquire */
    /* rs_filter_open_chunk's store pairs with rs_filter_put's acquire. */
    _Atomic bool writable[RS_FILTER_CHUNKS];
} rs_filter;

/* Does nothing to an open filter. False without address space. */
bool rs_filter_open(rs_filter *filter);
/* No other thread may still use it. */
void rs_filter_close(rs_filter *filter);

/* Reverses the low 16 bits, and so is its own inverse. */
static inline uint32_t rs_filter_remap(uint32_t id) {
    uint32_t low = __builtin_bswap16((uint16_t)id);
    low = (low & 0x0F0F) << 4 | (low >> 4 & 0x0F0F);
    low = (low & 0x3333) << 2 | (low >> 2 & 0x3333);
    low = (low & 0x5555) << 1 | (low >> 1 & 0x5555);
    return (id & 0xFFFF0000) | low;
}

/* The id's byte, where anything but 0 means "in the set". NULL if closed, or for an impossible id. */
static inline _Atomic uint8_t *rs_filter_byte(const rs_filter *filter, int32_t tid) {
    _Atomic uint8_t *bytes = atomic_load_explicit(&filter->bytes, memory_order_acquire);
    return bytes && (uint32_t)tid <= RS_MAX_TID ? bytes + rs_filter_remap((uint32_t)tid) : NULL;
}

static inline uint8_t rs_filter_get(const rs_filter *filter, int32_t tid) {
    _Atomic uint8_t *byte = rs_filter_byte(filter, tid);
    return byte ? atomic_load_explicit(byte, memory_order_relaxed) : 0;
}

/* For rs_filter_put. */
bool rs_filter_open_chunk(rs_filter *filter, uint32_t chunk);

/* False if nothing was stored. After true, the id's byte may also be written directly. */
static inline bool rs_filter_put(rs_filter *filter, int32_t tid, uint8_t value) {
    _Atomic uint8_t *byte = rs_filter_byte(filter, tid);
    uint32_t chunk = (uint32_t)tid / RS_FILTER_CHUNK;
    if (!byte || !(atomic_load_explicit(&filter->writable[chunk], memory_order_acquire) ||
                   rs_filter_open_chunk(filter, chunk)))
        return false;
    atomic_store_explicit(byte, value, memory_order_relaxed);
    return true;
}

static inline void rs_filter_add(rs_filter *filter, int32_t tid) {
    rs_filter_put(filter, tid, 1);
}

static inline void rs_filter_remove(rs_filter *filter, int32_t tid) {
    rs_filter_put(filter, tid, 0);
}

static inline bool rs_filter_accept(const rs_filter *filter, int32_t tid) {
    return rs_filter_get(filter, tid) != 0;
}

/* Returns the number of members, and writes up to capacity of them, in no particular order. */
size_t rs_filter_collect(const rs_filter *filter, int32_t *tids, size_t capacity);

/* These also give the memory back. */
void rs_filter_clear(rs_filter *filter);
void rs_filter_clear_chunk(rs_filter *filter, uint32_t chunk);
