/* HotSpot's streams of numbers of one to five bytes, in which it keeps fields and the maps of frames. */
#pragma once

#include <stdint.h>

#define RS_LONGEST_PACKED_NUMBER 5

/* Each byte is a digit plus the bias: 1 in the streams that never hold a zero byte, and otherwise 0. */
static inline uint32_t rs_next_packed(const uint8_t **next, const uint8_t *end, unsigned bias) {
    enum { FIRST_WITH_MORE = 192 };
    uint32_t number = 0;
    for (unsigned i = 0; i < RS_LONGEST_PACKED_NUMBER && *next < end; i++) {
        uint32_t byte = *(*next)++;
        number += (byte - bias) << 6 * i;
        if (byte < FIRST_WITH_MORE)
            break;
    }
    return number;
}
