/* Finds the fields that lead to the same data, from the first pass's references to what was marked already.
 */
#include "mark/reach.h"
#include "text/largest.h"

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
    uint32_t met = (uint32_t)repeat->position / 2;
    const rs_reach *reached = &state->labels[repeat->position];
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
    size_t repeats = 1;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        repeats += mark->workers[i].repeats.count;
    rs_field_group *pairs = rs_reserve(repeats * sizeof *pairs);
    if (!pairs)
        return false;
    rs_index index = {0};
    uint32_t seen = 0;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++)
            weigh_repeat(state, &mark->workers[i].repeats.list[k], &index, pairs, &seen);
    }
    for (uint32_t i = 1; i <= seen; i++) {
        if (pairs[i].bytes >= state->heap_bytes / SHARED_PART)
            rs_keep_largest(groups, count, RS_MOST_PAIRS, &pairs[i], sizeof *pairs, shares_more);
    }
    for (uint32_t smaller = 1, kept = *count; smaller < kept; smaller++) {
        for (uint32_t larger = 0; larger < smaller && *count + 2 <= kept + 2 * RS_MOST_TRIPLES; larger++)
            add_triple(groups, count, &groups[larger], &groups[smaller]);
    }
    rs_index_clear(&index);
    rs_release(pairs, repeats * sizeof *pairs);
    return true;
}
