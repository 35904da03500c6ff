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

/* Each repeat is taken to lead to as much as the average object with the label that it met. */
static void weigh_repeat(const rs_choice *state, const rs_edge *repeat, rs_index *index,
                         rs_field_group *pairs, uint32_t *count) {
    uint32_t from = repeat->label / 2;
    uint32_t met = rs_label_met(repeat) / 2;
    const rs_reach *reached = &state->labels[rs_label_met(repeat)];
    uint32_t low = state->nodes[from].field;
    uint32_t high = state->nodes[met].field;
    if (low > high) {
        low = high;
        high = state->nodes[from].field;
    }
    /* A field takes over from a stack, and shares nothing with it. */
    const rs_field *fields = state->mark->labels.fields.list;
    bool overridden = (fields[low].kind == RS_HOLDER_STACK) != (fields[high].kind == RS_HOLDER_STACK);
    if (!low || low == high || overridden || !reached->objects ||
        reached->below < state->heap_bytes / SHARED_PART || is_above(state, met, from) ||
        is_above(state, from, met))
        return;
    uint32_t *place = rs_index_place(index, (uint64_t)low << 32 | high);
    if (!place)
        return;
    if (!*place) {
        *place = ++*count;
        pairs[*place] = (rs_field_group){.fields = {low, high}};
    }
    uint64_t share = UINT64_C(1) << repeat->rank;
    pairs[*place].bytes +=
        reached->below / reached->objects * (share < reached->objects ? share : reached->objects);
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

/* Returns the number of pairs, which begin at place 1. The repeats are sorted. */
static uint32_t weigh_pairs(const rs_choice *state, const rs_edge *repeats, size_t count,
                            rs_field_group *pairs) {
    rs_index index = {0};
    uint32_t seen = 0;
    for (size_t at = 0; at < count;) {
        rs_edge kept[RS_SHARED_NAMES];
        uint32_t kept_count = 0;
        at += thin_out(state, repeats + at, repeats + count, kept, &kept_count);
        for (uint32_t i = 0; i < kept_count; i++)
            weigh_repeat(state, &kept[i], &index, pairs, &seen);
    }
    rs_index_clear(&index);
    return seen;
}

static bool has(const rs_field_group *group, uint32_t field) {
    return group->fields[0] == field || group->fields[1] == field || group->fields[2] == field;
}

static void add_group(rs_field_group *groups, uint32_t *count, rs_field_group group) {
    for (const rs_field_group *known = groups; known < groups + *count; known++) {
        if (has(known, group.fields[0]) && has(known, group.fields[1]) && has(known, group.fields[2]))
            return;
    }
    groups[(*count)++] = group;
}

/* Data that three fields lead to was first reached by one, and so shows as two pairs that have that one. The
 * third pair is measured too, to be taken off. */
static void add_triple(rs_field_group *groups, uint32_t *count, const rs_field_group *larger,
                       const rs_field_group *smaller) {
    bool first = has(larger, smaller->fields[0]);
    if (first == has(larger, smaller->fields[1]) || smaller->bytes < larger->bytes / ALIKE_FACTOR)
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
    size_t bytes = (total + 1) * (sizeof(rs_edge) + sizeof(rs_field_group));
    rs_edge *repeats = rs_reserve(bytes);
    if (!repeats)
        return false;
    rs_field_group *pairs = (rs_field_group *)(repeats + total + 1);
    for (size_t i = 0, at = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++)
            repeats[at++] = mark->workers[i].repeats.list[k];
    }
    qsort(repeats, total, sizeof *repeats, by_target);
    uint32_t seen = weigh_pairs(state, repeats, total, pairs);
    for (uint32_t i = 1; i <= seen; i++) {
        if (pairs[i].bytes >= state->heap_bytes / SHARED_PART)
            rs_keep_largest(groups, count, RS_MOST_PAIRS, &pairs[i], sizeof *pairs, shares_more);
    }
    for (uint32_t smaller = 1, kept = *count; smaller < kept; smaller++) {
        for (uint32_t larger = 0; larger < smaller && *count + 2 <= kept + 2 * RS_MOST_TRIPLES; larger++)
            add_triple(groups, count, &groups[larger], &groups[smaller]);
    }
    rs_release(repeats, bytes);
    return true;
}
