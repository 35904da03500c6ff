#include "mark/sets.h"

/* Past so many labels, instances are no longer handed on: the fields need the room. */
enum { MOST_WITH_INSTANCES = RS_MAX_SETS / 8 };

bool rs_sets_open(rs_sets *sets) {
    *sets = (rs_sets){.count = 1, .mask_count = 1};
    sets->list = rs_table_open(&sets->table, RS_MAX_SETS,
                               sizeof(rs_set) + sizeof(rs_instance_set) + sizeof(uint16_t), 0);
    sets->instances = sets->list ? (rs_instance_set *)(sets->list + RS_MAX_SETS) : NULL;
    sets->ranks = sets->list ? (uint16_t *)(sets->instances + RS_MAX_SETS) : NULL;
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

static bool stands_for(const rs_sets *sets, uint32_t label, const rs_set *set,
                       const rs_instance_set *instances) {
    return memcmp(set, &sets->list[label], sizeof *set) == 0 &&
           memcmp(instances, &sets->instances[label], sizeof *instances) == 0;
}

/* Returns otherwise, which must be a subset, if there is no room. */
static uint32_t label_of(rs_sets *sets, const rs_set *set, const rs_instance_set *instances, uint32_t limit,
                         uint32_t otherwise) {
    uint64_t key = 0;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        key = rs_mix(key + set->words[i]);
    for (size_t i = 0; i < RS_SET_INSTANCES && instances->list[i]; i++)
        key = rs_mix(key + instances->list[i]);
    if (stands_for(sets, 0, set, instances))
        return 0;
    for (uint32_t *label = NULL; (label = rs_table_place(&sets->table, &sets->ids, key | 1)); key += 2) {
        if (!*label && sets->count < limit && rs_table_extend(&sets->table, sets->count)) {
            sets->list[sets->count] = *set;
            sets->instances[sets->count] = *instances;
            sets->ranks[sets->count] = rank_of(sets, set);
            *label = sets->count++;
        }
        if (!*label)
            break;
        if (stands_for(sets, *label, set, instances))
            return *label;
    }
    sets->overflowed = true;
    return otherwise;
}

/* The place of an instance, or else the first free one, or else the end. */
static size_t place_in(const rs_instance_set *instances, uint16_t instance) {
    size_t place = 0;
    while (place < RS_SET_INSTANCES && instances->list[place] && instances->list[place] != instance)
        place++;
    return place;
}

bool rs_sets_add_instance(rs_sets *sets, uint32_t *label, uint16_t instance) {
    rs_instance_set instances = sets->instances[*label];
    size_t place = place_in(&instances, instance);
    if (place == RS_SET_INSTANCES || sets->count > MOST_WITH_INSTANCES)
        return false;
    instances.list[place] = instance;
    *label = label_of(sets, &sets->list[*label], &instances, RS_MAX_SETS / 2, *label);
    return true;
}

uint32_t rs_sets_cross(rs_sets *sets, uint32_t label, uint32_t mask) {
    rs_set set = sets->list[label];
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        set.words[i] |= sets->masks[mask].words[i];
    sets->crowded |= sets->count > MOST_WITH_INSTANCES;
    /* Half the room is kept for intersections, for want of which far more would be lost. */
    return label_of(sets, &set, &sets->instances[sets->crowded ? 0 : label], RS_MAX_SETS / 2, label);
}

uint32_t rs_sets_meet(rs_sets *sets, uint32_t label, uint32_t other) {
    rs_set set = sets->list[label];
    bool passing = rs_set_has(&set, RS_PASSING_BIT);
    if (passing != rs_set_has(&sets->list[other], RS_PASSING_BIT))
        return passing ? other : label;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        set.words[i] &= sets->list[other].words[i];
    rs_instance_set both = {{0}};
    const rs_instance_set *others = &sets->instances[other];
    for (size_t i = 0, count = 0; i < RS_SET_INSTANCES && sets->instances[label].list[i]; i++) {
        size_t place = place_in(others, sets->instances[label].list[i]);
        if (place < RS_SET_INSTANCES && others->list[place])
            both.list[count++] = others->list[place];
    }
    return label_of(sets, &set, &both, RS_MAX_SETS, 0);
}
