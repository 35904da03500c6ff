/* The hash of a name, for tables and keys. All its bits are mixed. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Goes on from the hash of what came before, or from 0. */
static inline uint64_t rs_hash_bytes(uint64_t hash, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ (uint8_t)bytes[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

static inline uint64_t rs_hash_text(const char *text) {
    return rs_hash_bytes(0, text, strlen(text));
}
