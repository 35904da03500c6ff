#include "mark/candidates.h"

#include "text/largest.h"

enum {
    MOST_PAIRS = 12,
    /* A field in a recursive structure may retain what was counted elsewhere in it, though few do. Each makes
     * for many more sets, so they are taken only until there are this many candidates. */
    MOST_WITH_UNLIKELY = 160,
    GATEWAY_BYTES = 64 << 10, /* behind each reference, on average */
    SHARED_PART = 100
};

/* What was first reached with a label, or from there. */
typedef struct reach {
    uint64_t bytes, objects;
    uint64_t below;
    uint64_t native_below;
} reach;

typedef struct field_reach {
    uint64_t bytes;     /* first reached through it */
    uint64_t at_most;   /* with what recursion may have counted elsewhere */
    uint64_t of_stacks; /* what it may take over from one */
    uint64_t native_bytes;
    uint64_t references;
    uint32_t path;
    uint32_t field;
    bool chosen;
} field_reach;

typedef struct pair {
    uint64_t bytes;
    uint32_t fields[2];
} pair;

typedef struct choice {
    rs_mark *mark;
    const rs_path *nodes;
    reach *labels;       /* two for each node: the first one's below is the whole node's */
    field_reach *fields; /* by field */
    rs_candidates *candidates;
} choice;

static void sum_paths(const choice *state) {
    const rs_mark *mark = state->mark;
    uint32_t count = mark->labels.paths.count;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (uint32_t label = 0; label < 2 * count; label++) {
            state->labels[label].bytes += mark->workers[i].paths[label].bytes;
            state->labels[label].objects += mark->workers[i].paths[label].objects;
            state->labels[label & ~1U].native_below += mark->workers[i].paths[label].native_bytes;
        }
    }
    for (size_t node = count; node--;) {
        reach *own = &state->labels[2 * node];
        own[0].below += own[0].bytes + own[1].bytes;
        own[1].below = own[0].below - own[0].bytes;
        reach *parent = &state->labels[2 * (size_t)state->nodes[node].parent];
        parent->below += node ? own->below : 0;
        parent->native_below += node ? own->native_below : 0;
    }
    for (size_t node = 1; node < count; node++) {
        field_reach *field = &state->fields[state->nodes[node].field];
        const reach *own = &state->labels[2 * node];
        size_t top = node;
        while (state->nodes[top].recursion != top)
            top = state->nodes[top].recursion;
        field->bytes += own->below;
        field->native_bytes += own->native_below;
        field->references += own->objects;
        /* A node through which nothing was first reached leads nowhere, recursive or not. */
        field->at_most += own->objects ? state->labels[2 * top].below : 0;
        if (!field->path || own->below > state->labels[2 * (size_t)field->path].below)
            field->path = (uint32_t)node;
    }
}

/* The node of the stack with which a path begins, or 0. */
static uint32_t stack_above(const choice *state, uint32_t node) {
    while (state->nodes[node].parent)
        node = state->nodes[node].parent;
    return node && state->mark->labels.fields.list[state->nodes[node].field].kind == RS_HOLDER_STACK ? node
                                                                                                     : 0;
}

/* Stacks come before soft references in the first pass, but give way to them in the second. So a path that
 * met a stack's objects may retain them. */
static void credit_paths_to_stacks(const choice *state) {
    const rs_mark *mark = state->mark;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++) {
            const rs_edge *repeat = &mark->workers[i].repeats.list[k];
            uint32_t stack = stack_above(state, (uint32_t)repeat->position / 2);
            uint32_t node = stack && !stack_above(state, repeat->label / 2) ? repeat->label / 2 : 0;
            uint64_t bytes = state->labels[2 * (size_t)stack].below;
            for (; node; node = state->nodes[node].parent) {
                field_reach *field = &state->fields[state->nodes[node].field];
                field->of_stacks = bytes > field->of_stacks ? bytes : field->of_stacks;
            }
        }
    }
}

static void copy_path(const choice *state, uint32_t node, rs_candidate *candidate) {
    for (uint32_t at = node; at; at = state->nodes[at].parent)
        candidate->depth++;
    uint32_t place = candidate->depth > RS_HOLDER_PATH ? RS_HOLDER_PATH : candidate->depth - (node != 0);
    for (uint32_t at = state->nodes[node].parent; at; at = state->nodes[at].parent) {
        if (place > 1 || !state->nodes[at].parent)
            candidate->path[--place] = state->mark->labels.fields.list[state->nodes[at].field];
    }
}

static void add_candidate(const choice *state, uint32_t field, uint32_t other) {
    const rs_field *fields = state->mark->labels.fields.list;
    const field_reach *reached = &state->fields[field];
    rs_candidate *candidate = &state->candidates->list[state->candidates->count++];
    *candidate = (rs_candidate){.field = fields[field],
                                .other = fields[other],
                                .gateway = !other && field >= RS_FIRST_FIELD &&
                                           reached->bytes >= GATEWAY_BYTES * (reached->references + 1)};
    copy_path(state, reached->path, candidate);
}

static void add_field(const choice *state, uint32_t field) {
    if (!state->fields[field].chosen)
        add_candidate(state, field, 0);
    state->fields[field].chosen = true;
}

static bool is_above(const choice *state, uint32_t ancestor, uint32_t node) {
    while (node > ancestor)
        node = state->nodes[node].parent;
    return node == ancestor;
}

static bool shares_more(const void *item, const void *other) {
    return ((const pair *)item)->bytes > ((const pair *)other)->bytes;
}

/* Each repeat is taken to lead to as much as the average object with the label that it met. */
static void weigh_repeat(const choice *state, const rs_edge *repeat, rs_index *index, pair *pairs,
                         uint32_t *count) {
    uint32_t from = repeat->label / 2;
    uint32_t met = (uint32_t)repeat->position / 2;
    const reach *reached = &state->labels[repeat->position];
    uint32_t low = state->nodes[from].field;
    uint32_t high = state->nodes[met].field;
    if (low > high) {
        low = high;
        high = state->nodes[from].field;
    }
    if (!low || low == high || !reached->objects || reached->below < state->labels[0].below / SHARED_PART ||
        is_above(state, met, from) || is_above(state, from, met))
        return;
    uint32_t *place = rs_index_place(index, (uint64_t)low << 32 | high);
    if (!place)
        return;
    if (!*place) {
        *place = ++*count;
        pairs[*place] = (pair){.fields = {low, high}};
    }
    uint64_t share = UINT64_C(1) << repeat->rank;
    pairs[*place].bytes +=
        reached->below / reached->objects * (share < reached->objects ? share : reached->objects);
}

static bool choose_pairs(const choice *state) {
    const rs_mark *mark = state->mark;
    size_t repeats = 1;
    for (uint32_t i = 0; i < mark->plan.workers; i++)
        repeats += mark->workers[i].repeats.count;
    pair *pairs = rs_reserve(repeats * sizeof *pairs);
    if (!pairs)
        return false;
    rs_index index = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++)
            weigh_repeat(state, &mark->workers[i].repeats.list[k], &index, pairs, &count);
    }
    pair largest[MOST_PAIRS];
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= count; i++) {
        if (pairs[i].bytes >= state->labels[0].below / SHARED_PART)
            rs_keep_largest(largest, &kept, MOST_PAIRS, &pairs[i], sizeof *pairs, shares_more);
    }
    /* What each retains alone is measured too, to be taken off. */
    for (uint32_t i = 0; i < kept; i++) {
        add_field(state, largest[i].fields[0]);
        add_field(state, largest[i].fields[1]);
        add_candidate(state, largest[i].fields[0], largest[i].fields[1]);
    }
    rs_index_clear(&index);
    rs_release(pairs, repeats * sizeof *pairs);
    return true;
}

static bool reaches_more(const void *item, const void *other) {
    return ((const field_reach *)item)->bytes > ((const field_reach *)other)->bytes;
}

static void choose_fields(const choice *state) {
    const rs_fields *fields = &state->mark->labels.fields;
    /* A little lower, since the heap of a survey changes between the passes. */
    uint64_t least = state->labels[0].below / RS_HOLDER_PART * 9 / 10 + 1;
    field_reach largest[RS_SET_BITS];
    uint32_t count = 0;
    uint32_t possible = 0;
    for (uint32_t field = RS_FIRST_FIELD; field < fields->count; field++) {
        field_reach *reached = &state->fields[field];
        reached->field = field;
        /* A field that leads to direct buffers ranks as if they were in the heap. */
        if (reached->native_bytes >= least + RS_LEAST_NATIVE_BYTES) {
            reached->bytes += reached->native_bytes;
            reached->at_most += reached->native_bytes;
        }
        if (reached->at_most + reached->of_stacks >= least || fields->list[field].unplaced) {
            possible++;
            rs_keep_largest(largest, &count, RS_SET_BITS, &state->fields[field], sizeof *largest,
                            reaches_more);
        }
    }
    rs_candidates *candidates = state->candidates;
    uint32_t taken = 0;
    for (; taken < count &&
           candidates->count < (largest[taken].bytes >= least ? RS_SET_BITS : MOST_WITH_UNLIKELY);
         taken++)
        add_field(state, largest[taken].field);
    candidates->left_out = possible - taken;
}

bool rs_choose_candidates(rs_mark *mark, rs_candidates *candidates) {
    size_t label_bytes = sizeof(reach) * 2 * mark->labels.paths.count;
    size_t bytes = label_bytes + mark->labels.fields.count * sizeof(field_reach);
    char *memory = rs_reserve(bytes);
    if (!memory)
        return false;
    choice state = {mark, mark->labels.paths.nodes, (reach *)memory, (field_reach *)(memory + label_bytes),
                    candidates};
    candidates->count = 0;
    sum_paths(&state);
    credit_paths_to_stacks(&state);
    for (uint32_t field = RS_FIELD_PASSING; field < RS_FIRST_FIELD; field++)
        add_field(&state, field);
    bool whole = choose_pairs(&state);
    choose_fields(&state);
    rs_release(memory, bytes);
    return whole;
}

static void add_bit(rs_labels *labels, const rs_field *field, uint32_t bit) {
    uint32_t id = rs_fields_enter(&labels->fields, *field);
    if (!id)
        return;
    uint16_t *mask = &labels->fields.list[id].mask;
    if (!*mask)
        *mask = (uint16_t)labels->sets.mask_count++;
    rs_set_add(&labels->sets.masks[*mask], bit);
}

bool rs_install_candidates(rs_mark *mark, const rs_candidates *candidates) {
    rs_labels *labels = &mark->labels;
    if (!rs_mark_forget_labels(mark))
        return false;
    for (uint32_t bit = 0; bit < candidates->count; bit++) {
        add_bit(labels, &candidates->list[bit].field, bit);
        add_bit(labels, &candidates->list[bit].other, bit);
        if (candidates->list[bit].gateway)
            rs_set_add(&labels->sets.gateways, bit);
    }
    add_bit(labels, &labels->fields.list[RS_FIELD_GUESSED], RS_PASSING_BIT);
    return true;
}

const rs_field *rs_current_field(const rs_mark *mark, const rs_field *field) {
    uint32_t id = rs_index_get(&mark->labels.fields.ids, field->key);
    return id ? &mark->labels.fields.list[id] : field;
}
