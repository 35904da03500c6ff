#include "threads/near_names.h"

#include "text/largest.h"

#include <string.h>

#define PAIRS (1 << 14)

/* Two neighbouring characters, whatever their case. */
static unsigned pair_at(const char *text) {
    return (((unsigned)text[0] | 0x20) & 0x7F) << 7 | (((unsigned)text[1] | 0x20) & 0x7F);
}

/* Shared pairs survive a wrong case, a typing slip and a missing '*'. Among equals the shortest name wins. */
static int likeness(const bool wanted[PAIRS], const char *name) {
    int score = 0;
    for (; name[0] && name[1]; name++)
        score += wanted[pair_at(name)] ? RS_NAME_SIZE : -1;
    return score;
}

typedef struct candidate {
    uint32_t thread;
    int score;
} candidate;

static bool is_nearer(const void *item, const void *other) {
    return ((const candidate *)item)->score > ((const candidate *)other)->score;
}

void rs_find_near_names(rs_threads *threads) {
    bool wanted[PAIRS] = {0};
    for (const char *text = threads->pattern; text[0] && text[1]; text++)
        wanted[pair_at(text)] = true;

    candidate nearest[RS_NEAR_NAMES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < threads->count; i++) {
        const char *name = threads->list[i].name;
        bool listed = false;
        for (uint32_t place = 0; place < count; place++)
            listed |= strcmp(threads->list[nearest[place].thread].name, name) == 0;
        if (!listed)
            rs_keep_largest(nearest, &count, RS_NEAR_NAMES, &(candidate){i, likeness(wanted, name)},
                            sizeof *nearest, is_nearer);
    }
    threads->near_count = count;
    for (uint32_t place = 0; place < count; place++)
        threads->near[place] = nearest[place].thread;
}
