#include "threads/filter.h"

#include "os/memory.h"
#include "os/sparse.h"

bool rs_filter_open(rs_filter *filter) {
    if (!filter->bytes)
        filter->bytes = rs_sparse_reserve(RS_FILTER_BYTES);
    return filter->bytes != NULL;
}

bool rs_filter_open_chunk(rs_filter *filter, uint32_t chunk) {
    if (rs_sparse_open((void *)(filter->bytes + (size_t)chunk * RS_FILTER_CHUNK), RS_FILTER_CHUNK))
        filter->writable[chunk] = true;
    return filter->writable[chunk];
}

void rs_filter_close(rs_filter *filter) {
    for (uint32_t chunk = 0; chunk < RS_FILTER_CHUNKS; chunk++)
        filter->writable[chunk] = false;
    rs_sparse_release((void *)atomic_exchange(&filter->bytes, NULL));
}

size_t rs_filter_collect(const rs_filter *filter, int32_t *tids, size_t capacity) {
    _Atomic uint8_t *bytes = filter->bytes;
    size_t count = 0;
    for (uint32_t place = 0; bytes && place <= RS_MAX_TID; place++) {
        if (!atomic_load_explicit(&bytes[place], memory_order_relaxed))
            continue;
        if (count < capacity)
            tids[count] = (int32_t)rs_filter_remap(place);
        count++;
    }
    return count;
}

void rs_filter_clear_chunk(rs_filter *filter, uint32_t chunk) {
    _Atomic uint8_t *bytes = filter->bytes;
    if (bytes && filter->writable[chunk])
        rs_discard((void *)(bytes + (size_t)chunk * RS_FILTER_CHUNK), RS_FILTER_CHUNK);
}

void rs_filter_clear(rs_filter *filter) {
    for (uint32_t chunk = 0; chunk < RS_FILTER_CHUNKS; chunk++)
        rs_filter_clear_chunk(filter, chunk);
}
