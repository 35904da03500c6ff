#include "mark/sets.h"

bool rs_sets_open(rs_sets *sets) {
    *sets = (rs_sets){.count = 1, .mask_count = 1};
    sets->list = rs_table_open(&sets->table, RS_MAX_SETS, sizeof(rs_set) + sizeof(uint16_t), 0);
    sets->ranks = sets->list ? (uint16_t *)(sets->list + RS_MAX_SETS) : NULL;
    return sets->list != NULL;
}

void rs_sets_close(rs_sets *sets) {
    rs_table_close(&sets->table, sets->list);
    rs_index_clear(&sets->ids);
    sets->list = NULL;
    sets->ranks = NULL;
}

static uint16_t rank_of(const rs_sets *sets, const rs_set *set) {
    int rank = rs_set_has(set, RS_PASSING_BIT) ? RS_RANK_FINAL : RS_RANK_STRONG;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        rank += __builtin_popcountl(set->words[i] & sets->gateways.words[i]);
    return (uint16_t)rank;
}

/* Returns otherwise, which must be a subset, if there is no room. */
static uint32_t label_of(rs_sets *sets, const rs_set *set, uint32_t limit, uint32_t otherwise) {
    uint64_t key = 0;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        key = rs_mix(key + set->words[i]);
    if (memcmp(set, &sets->list[0], sizeof *set) == 0)
        return 0;
    for (uint32_t *label = NULL; (label = rs_table_place(&sets->table, &sets->ids, key | 1)); key += 2) {
        if (!*label && sets->count < limit && rs_table_extend(&sets->table, sets->count)) {
            sets->list[sets->count] = *set;
            sets->ranks[sets->count] = rank_of(sets, set);
            *label = sets->count++;
        }
        if (!*label)
            break;
        if (memcmp(set, &sets->list[*label], sizeof *set) == 0)
            return *label;
    }
    sets->overflowed = true;
    return otherwise;
}

uint32_t rs_sets_cross(rs_sets *sets, uint32_t label, uint32_t mask) {
    rs_set set = sets->list[label];
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        set.words[i] |= sets->masks[mask].words[i];
    /* Half the room is kept for intersections, for want of which far more would be lost. */
    return label_of(sets, &set, RS_MAX_SETS / 2, label);
}

uint32_t rs_sets_meet(rs_sets *sets, uint32_t label, uint32_t other) {
    rs_set set = sets->list[label];
    bool passing = rs_set_has(&set, RS_PASSING_BIT);
    if (passing != rs_set_has(&sets->list[other], RS_PASSING_BIT))
        return passing ? other : label;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        set.words[i] &= sets->list[other].words[i];
    return label_of(sets, &set, RS_MAX_SETS, 0);
}
