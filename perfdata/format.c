#include "perfdata/format.h"

#include <string.h>

typedef struct entry_header {
    uint32_t length, name_offset, vector_length;
    uint8_t type, flags, units, variability;
    uint32_t data_offset;
} entry_header;

_Static_assert(sizeof(rs_perf_prologue) == 32 && sizeof(entry_header) == 20, "the format has no padding");

/* jstat hides an entry without this flag. */
enum { SUPPORTED = 1 };

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

rs_perf_prologue rs_perf_describe(size_t used, uint32_t entries) {
    return (rs_perf_prologue){.magic = RS_PERF_MAGIC,
                              .little_endian = 1,
                              .major = 2,
                              .accessible = 1,
                              .used = (uint32_t)used,
                              .first_entry = sizeof(rs_perf_prologue),
                              .entries = entries};
}

const void *rs_perf_find(const rs_perf_prologue *memory, const char *name) {
    const char *entry = (const char *)memory + memory->first_entry;
    for (uint32_t left = memory->entries; left; left--) {
        const entry_header *header = (const entry_header *)entry;
        /* The JVM counts an entry before it fills it in. */
        if (!header->length || !header->data_offset)
            break;
        if (strcmp(entry + header->name_offset, name) == 0)
            return entry + header->data_offset;
        entry += header->length;
    }
    return NULL;
}

size_t rs_perf_header_size(const char *name) {
    return aligned(sizeof(entry_header) + strlen(name) + 1);
}

size_t rs_perf_entry_size(const char *name, size_t capacity) {
    return rs_perf_header_size(name) + (capacity ? aligned(capacity) : sizeof(int64_t));
}

size_t rs_perf_put_header(char *into, const char *name, size_t capacity) {
    entry_header header = {.length = (uint32_t)rs_perf_entry_size(name, capacity),
                           .name_offset = sizeof header,
                           .vector_length = (uint32_t)capacity,
                           .type = capacity ? 'B' : 'J',
                           .flags = SUPPORTED,
                           .units = capacity ? RS_PERF_UNITS_STRING : RS_PERF_UNITS_NONE,
                           .variability = RS_PERF_VARIABLE,
                           .data_offset = (uint32_t)rs_perf_header_size(name)};
    memset(into, 0, header.data_offset);
    memcpy(into, &header, sizeof header);
    memcpy(into + sizeof header, name, strlen(name) + 1);
    return header.data_offset;
}
