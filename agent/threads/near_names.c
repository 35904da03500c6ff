#include "threads/near_names.h"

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

static bool is_listed(const rs_threads *threads, const char *name) {
    for (uint32_t i = 0; i < threads->near_count; i++) {
        if (strcmp(threads->list[threads->near[i]].name, name) == 0)
            return true;
    }
    return false;
}

void rs_find_near_names(rs_threads *threads) {
    bool wanted[PAIRS] = {0};
    for (const char *text = threads->pattern; text[0] && text[1]; text++)
        wanted[pair_at(text)] = true;

    int scores[RS_NEAR_NAMES] = {0};
    threads->near_count = 0;
    for (uint32_t i = 0; i < threads->count; i++) {
        int score = likeness(wanted, threads->list[i].name);
        bool full = threads->near_count == RS_NEAR_NAMES;
        if ((full && score <= scores[RS_NEAR_NAMES - 1]) || is_listed(threads, threads->list[i].name))
            continue;
        uint32_t place = full ? RS_NEAR_NAMES - 1 : threads->near_count++;
        for (; place > 0 && scores[place - 1] < score; place--) {
            scores[place] = scores[place - 1];
            threads->near[place] = threads->near[place - 1];
        }
        scores[place] = score;
        threads->near[place] = i;
    }
}
