/* The hsperfdata format, version 2.0, little-endian: a prologue, then entries that each start with a header
 * and a name. An entry is a long if its capacity is 0, and otherwise a NUL-terminated string. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RS_PERF_MAGIC "\xca\xfe\xc0\xc0"
#define RS_PERF_MAGIC_SIZE 4
#define RS_PERF_NAME_SIZE 64

typedef struct rs_perf_prologue {
    char magic[RS_PERF_MAGIC_SIZE];
    uint8_t little_endian, major, minor, accessible;
    uint32_t used, overflow;
    uint64_t modified;
    uint32_t first_entry, entries;
} rs_perf_prologue;

enum { RS_PERF_UNITS_NONE = 1, RS_PERF_UNITS_STRING = 5, RS_PERF_VARIABLE = 3 };

rs_perf_prologue rs_perf_describe(size_t used, uint32_t entries);

/* The value of the entry of this name, or NULL. The memory must be trusted to be well formed. */
const void *rs_perf_find(const rs_perf_prologue *memory, const char *name);

/* The bytes before an entry's value, and those of the whole entry. Both are multiples of 8. */
size_t rs_perf_header_size(const char *name);
size_t rs_perf_entry_size(const char *name, size_t capacity);

/* Writes the rs_perf_header_size bytes that come before the value, and returns their number. */
size_t rs_perf_put_header(char *into, const char *name, size_t capacity);
