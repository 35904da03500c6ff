/* How regions and references are packed into counters. docs/counters.md gives the layouts. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RS_WORD_LIVE_KNOWN 32U
#define RS_REMAINDERS_LENGTH 4
#define RS_WEIGHT_MAX_LENGTH 13

/* A region's data word. A negative live is unknown; sizes past the field's 512 GiB saturate. */
uint64_t rs_word_encode(uint64_t used_bytes, int64_t live_bytes, unsigned flags);

/* The bytes that the word's KiB leave out. */
void rs_remainders_encode(char text[RS_REMAINDERS_LENGTH], uint64_t used_bytes, int64_t live_bytes);

/* The characters in a matrix row, without a terminator. */
size_t rs_matrix_length(uint32_t regions);
void rs_matrix_clear(char *row, uint32_t regions);
void rs_matrix_set(char *row, uint32_t source);

/* Returns the number of characters written, with no terminator. */
size_t rs_weight_encode(char text[RS_WEIGHT_MAX_LENGTH], uint64_t count);
