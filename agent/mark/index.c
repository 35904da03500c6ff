#include "mark/index.h"

#include "os/memory.h"

enum { FIRST_CAPACITY = 1024 };

typedef struct __attribute__((packed, aligned(4))) rs_index_entry {
    uint64_t key;
    uint32_t value;
} entry;

static entry *find(const rs_index *index, uint64_t key) {
    for (size_t at = rs_mix(key);; at++) {
        entry *place = &index->entries[at & (index->capacity - 1)];
        if (place->key == key || !place->key)
            return place;
    }
}

static bool grow(rs_index *index) {
    rs_index grown = {.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY,
                      .count = index->count};
    grown.entries = rs_reserve(grown.capacity * sizeof(entry));
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->entries[i].key)
            *find(&grown, index->entries[i].key) = index->entries[i];
    }
    rs_index_clear(index);
    *index = grown;
    return true;
}

uint32_t rs_index_get(const rs_index *index, uint64_t key) {
    return index->count ? find(index, key)->value : 0;
}

uint32_t *rs_index_place(rs_index *index, uint64_t key) {
    if (index->count * 4 >= index->capacity * 3 && !grow(index))
        return NULL;
    entry *place = find(index, key);
    index->count += !place->key;
    place->key = key;
    return &place->value;
}

void rs_index_clear(rs_index *index) {
    rs_release(index->entries, index->capacity * sizeof(entry));
    *index = (rs_index){0};
}
