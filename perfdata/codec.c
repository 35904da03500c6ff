#include "perfdata/codec.h"

#include <string.h>

enum { SIZE_BITS = 29, ROW_BITS = 6, DIGIT_BITS = 5, DIGIT_MASK = 31, MORE_DIGITS = 32, ZERO = ' ' };

static uint64_t kib_field(uint64_t bytes) {
    uint64_t most = (UINT64_C(1) << SIZE_BITS) - 1;
    return bytes / 1024 < most ? bytes / 1024 : most;
}

uint64_t rs_word_encode(uint64_t used_bytes, int64_t live_bytes, unsigned flags) {
    uint64_t word = kib_field(used_bytes);
    flags &= RS_WORD_LIVE_KNOWN - 1;
    if (live_bytes >= 0) {
        word |= kib_field((uint64_t)live_bytes) << SIZE_BITS;
        flags |= RS_WORD_LIVE_KNOWN;
    }
    return word | (uint64_t)flags << (2 * SIZE_BITS);
}

static void put_remainder(char *text, uint64_t bytes) {
    text[0] = (char)(ZERO + (bytes & DIGIT_MASK));
    text[1] = (char)(ZERO + (bytes >> DIGIT_BITS & DIGIT_MASK));
}

void rs_remainders_encode(char text[RS_REMAINDERS_LENGTH], uint64_t used_bytes, int64_t live_bytes) {
    put_remainder(text, used_bytes);
    put_remainder(text + 2, live_bytes < 0 ? 0 : (uint64_t)live_bytes);
}

size_t rs_matrix_length(uint32_t regions) {
    return ((size_t)regions + ROW_BITS - 1) / ROW_BITS;
}

void rs_matrix_clear(char *row, uint32_t regions) {
    memset(row, ZERO, rs_matrix_length(regions));
}

void rs_matrix_set(char *row, uint32_t source) {
    char *place = &row[source / ROW_BITS];
    *place = (char)(ZERO + ((*place - ZERO) | 1 << source % ROW_BITS));
}

size_t rs_weight_encode(char text[RS_WEIGHT_MAX_LENGTH], uint64_t count) {
    size_t length = 0;
    for (; count > DIGIT_MASK; count >>= DIGIT_BITS)
        text[length++] = (char)(ZERO + MORE_DIGITS + (count & DIGIT_MASK));
    text[length++] = (char)(ZERO + count);
    return length;
}
