/* Searches a list that is ordered by thread id. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint32_t rs_place_by_tid(const void *list, size_t item_bytes, size_t tid_offset, uint32_t count,
                                       int32_t tid) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (*(const int32_t *)((const char *)list + middle * item_bytes + tid_offset) < tid)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The place of the first item whose member tid is at least this; the count if there is none. */
#define RS_PLACE_BY_TID(list, count, wanted) \
    rs_place_by_tid(list, sizeof *(list), offsetof(__typeof__(*(list)), tid), count, wanted)
