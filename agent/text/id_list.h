/* Sets of CPU or node numbers, and the form in which the kernel, taskset and numactl write them: "0-3,8". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_MAX_IDS 4096

/* Laid out as the kernel's CPU and node masks are. */
typedef struct rs_ids {
    uint64_t words[RS_MAX_IDS / 64];
} rs_ids;

static inline bool rs_ids_has(const rs_ids *ids, uint32_t id) {
    return id < RS_MAX_IDS && (ids->words[id / 64] >> id % 64 & 1);
}

static inline void rs_ids_add(rs_ids *ids, uint32_t id) {
    ids->words[id / 64] |= UINT64_C(1) << id % 64;
}

uint32_t rs_ids_count(const rs_ids *ids);
bool rs_ids_equal(const rs_ids *a, const rs_ids *b);
void rs_ids_intersect(rs_ids *ids, const rs_ids *with);

/* The first member that is at least from, or RS_MAX_IDS. */
uint32_t rs_ids_next(const rs_ids *ids, uint32_t from);

/* Reads up to the end of the line. False if the list is malformed or names an id past the limit. */
bool rs_ids_parse(rs_ids *ids, const char *text);

/* Returns text. A list that does not fit ends at its last whole range. */
const char *rs_ids_format(const rs_ids *ids, char *text, size_t size);
