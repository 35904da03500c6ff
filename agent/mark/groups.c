/* Finds the fields that lead to the same data, from the first pass's references to what was marked already.
 */
#include "mark/reach.h"
#include "text/largest.h"

#include <stdlib.h>

/* A group is worth measuring if it seems to share this part of the heap. */
enum { SHARED_PART = 100 };
/* Two estimates of the same data differ by less. */
enum { ALIKE_FACTOR = 8 };

static bool is_above(const rs_choice *state, uint32_t ancestor, uint32_t node) {
    while (node > ancestor)
        node = state->nodes[node].parent;
    return node == ancestor;
}

static bool shares_more(const void *item, const void *other) {
    return ((const rs_field_group *)item)->bytes > ((const rs_field_group *)other)->bytes;
}

/* Starts zeroed but for the list, whose first place stays unused. */
typedef struct pair_table {
    rs_index index;
    rs_field_group *list;
    uint32_t count;
} pair_table;

static void credit_pair(pair_table *pairs, uint32_t field, uint32_t other, uint64_t bytes) {
    uint32_t low = field < other ? field : other;
    uint32_t high = field < other ? other : field;
    uint32_t *place = rs_index_place(&pairs->index, (uint64_t)low << 32 | high);
    if (!place)
        return;
    if (!*place) {
        *place = ++pairs->count;
        pairs->list[*place] = (rs_field_group){.fields = {low, high}};
    }
    pairs->list[*place].bytes += bytes;
}

/* Each repeat is taken to lead to as much as the average object with the label that it met. */
static void weigh_repeat(const rs_choice *state, const rs_edge *repeat, pair_table *pairs) {
    uint32_t from = repeat->label / 2;
    uint32_t met = rs_label_met(repeat) / 2;
    const rs_reach *reached = &state->labels[rs_label_met(repeat)];
    uint32_t field = state->nodes[from].field;
    uint32_t other = state->nodes[met].field;
    /* A field takes over from a stack, and shares nothing with it. */
    const rs_field *fields = state->mark->labels.fields.list;
    bool overridden = (fields[field].kind == RS_HOLDER_STACK) != (fields[other].kind == RS_HOLDER_STACK);
    if (!field || !other || field == other || overridden || !reached->objects ||
        reached->below < state->heap_bytes / SHARED_PART || is_above(state, met, from) ||
        is_above(state, from, met))
        return;
    uint64_t share = UINT64_C(1) << repeat->rank;
    credit_pair(pairs, field, other,
                reached->below / reached->objects * (share < reached->objects ? share : reached->objects));
}

static int by_target(const void *item, const void *other) {
    uint64_t first = ((const rs_edge *)item)->position;
    uint64_t second = ((const rs_edge *)other)->position;
    return (first > second) - (first < second);
}

/* Of the repeats that have the first one's target, keeps one for each field that they come by: a target that
 * is met again and again stands for itself alone. It keeps none if no group could have all those fields, as
 * with a constant. Returns how many repeats have that target. */
static size_t thin_out(const rs_choice *state, const rs_edge *first, const rs_edge *end,
                       rs_edge kept[RS_SHARED_NAMES], uint32_t *count) {
    const rs_edge *repeat = first;
    for (*count = 0; repeat < end && repeat->position == first->position; repeat++) {
        uint32_t known = 0;
        while (known < *count &&
               state->nodes[kept[known].label / 2].field != state->nodes[repeat->label / 2].field)
            known++;
        if (known < *count)
            kept[known].rank = 0;
        else if (*count < RS_SHARED_NAMES)
            kept[(*count)++] = *repeat;
    }
    *count = *count < RS_SHARED_NAMES ? *count : 0;
    return (size_t)(repeat - first);
}

/* They are sorted. */
static void weigh_repeats(const rs_choice *state, const rs_edge *repeats, size_t count, pair_table *pairs) {
    for (size_t at = 0; at < count;) {
        rs_edge kept[RS_SHARED_NAMES];
        uint32_t kept_count = 0;
        at += thin_out(state, repeats + at, repeats + count, kept, &kept_count);
        for (uint32_t i = 0; i < kept_count; i++)
            weigh_repeat(state, &kept[i], pairs);
    }
}

static void weigh_entrances(const rs_choice *state, pair_table *pairs) {
    rs_field_group entrances[RS_MOST_STRUCTURES];
    uint32_t count = rs_find_entrances(state, state->heap_bytes / SHARED_PART, entrances);
    for (const rs_field_group *it = entrances; it < entrances + count; it++) {
        for (size_t i = 1; i < RS_SHARED_NAMES && it->fields[i]; i++)
            credit_pair(pairs, it->fields[0], it->fields[i], it->bytes);
    }
}

static void add_group(rs_field_group *groups, uint32_t *count, rs_field_group group) {
    for (const rs_field_group *known = groups; known < groups + *count; known++) {
        if (rs_group_has(known, group.fields[0]) && rs_group_has(known, group.fields[1]) &&
            rs_group_has(known, group.fields[2]))
            return;
    }
    groups[(*count)++] = group;
}

/* Data that three fields lead to was first reached by one, and so shows as two pairs that have that one. The
 * third pair is measured too, to be taken off. */
static void add_triple(rs_field_group *groups, uint32_t *count, const rs_field_group *larger,
                       const rs_field_group *smaller) {
    bool first = rs_group_has(larger, smaller->fields[0]);
    if (first == rs_group_has(larger, smaller->fields[1]) || smaller->bytes < larger->bytes / ALIKE_FACTOR)
        return;
    uint32_t common = smaller->fields[!first];
    uint32_t second = larger->fields[larger->fields[0] == common];
    add_group(groups, count, (rs_field_group){.fields = {second, smaller->fields[first]}});
    add_group(groups, count, (rs_field_group){.fields = {common, second, smaller->fields[first]}});
}

bool rs_find_groups(const rs_choice *state, rs_field_group groups[RS_MOST_GROUPS], uint32_t *count) {
    const rs_mark *mark = state->mark;
    size_t total = 0;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        total += mark->workers[i].repeats.count;
    size_t most_pairs = total + (size_t)RS_MOST_STRUCTURES * RS_SHARED_NAMES;
    size_t bytes = total * sizeof(rs_edge) + (1 + most_pairs) * sizeof(rs_field_group);
    rs_edge *repeats = rs_reserve(bytes);
    if (!repeats)
        return false;
    pair_table pairs = {.list = (rs_field_group *)(repeats + total)};
    for (size_t i = 0, at = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++)
            repeats[at++] = mark->workers[i].repeats.list[k];
    }
    qsort(repeats, total, sizeof *repeats, by_target);
    weigh_repeats(state, repeats, total, &pairs);
    weigh_entrances(state, &pairs);
    rs_index_clear(&pairs.index);
    for (uint32_t i = 1; i <= pairs.count; i++) {
        if (pairs.list[i].bytes >= state->heap_bytes / SHARED_PART)
            rs_keep_largest(groups, count, RS_MOST_PAIRS, &pairs.list[i], sizeof *groups, shares_more);
    }
    for (uint32_t smaller = 1, kept = *count; smaller < kept; smaller++) {
        for (uint32_t larger = 0; larger < smaller && *count + 2 <= kept + 2 * RS_MOST_TRIPLES; larger++)
            add_triple(groups, count, &groups[larger], &groups[smaller]);
    }
    rs_release(repeats, bytes);
    return true;
}
