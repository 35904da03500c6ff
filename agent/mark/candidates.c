#include "mark/candidates.h"

#include "mark/reach.h"
#include "text/largest.h"

enum {
    /* A field in a recursive structure may retain what was counted elsewhere in it, though few do. Each makes
     * for many more sets, so they are taken only until there are this many candidates. */
    MOST_WITH_UNLIKELY = 160,
    GATEWAY_BYTES = 64 << 10, /* behind each reference, on average */
    /* Each instance that is told apart makes for labels of its own. */
    INSTANCE_BYTES = 8 << 10, /* on average, at least */
    MOST_TOLD_APART = RS_MAX_INSTANCES / 2
};

static void sum_paths(rs_choice *state) {
    const rs_mark *mark = state->mark;
    uint32_t count = mark->labels.paths.count;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (uint32_t label = 0; label < 2 * count; label++) {
            state->labels[label].bytes +=
                mark->workers[i].paths[label].bytes + mark->workers[i].paths[label].native_bytes;
            state->labels[label].objects += mark->workers[i].paths[label].objects;
            state->heap_bytes += mark->workers[i].paths[label].bytes;
        }
    }
    for (size_t node = count; node--;) {
        rs_reach *own = &state->labels[2 * node];
        own[0].below += own[0].bytes + own[1].bytes;
        own[1].below = own[0].below - own[0].bytes;
        rs_reach *parent = &state->labels[2 * (size_t)state->nodes[node].parent];
        parent->below += node ? own->below : 0;
    }
    for (size_t node = 1; node < count; node++) {
        rs_field_reach *field = &state->fields[state->nodes[node].field];
        const rs_reach *own = &state->labels[2 * node];
        size_t top = node;
        while (state->nodes[top].recursion != top)
            top = state->nodes[top].recursion;
        field->bytes += own->below;
        field->references += own->objects;
        /* A node through which nothing was first reached leads nowhere, recursive or not. */
        field->at_most += own->below ? state->labels[2 * top].below : 0;
        if (!field->path || own->below > state->labels[2 * (size_t)field->path].below)
            field->path = (uint32_t)node;
    }
}

static bool count_owners(const rs_choice *state) {
    const rs_mark *mark = state->mark;
    uint64_t *objects = rs_reserve(mark->classes.count * sizeof *objects);
    if (!objects)
        return false;
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        for (rs_total total = {0}; rs_totals_next(&mark->by_class.tallies, zone, &total);)
            objects[total.key] += total.objects;
    }
    for (uint32_t id = RS_FIRST_CLASS; id < mark->classes.count; id++) {
        const rs_class_info *info = &mark->classes.infos[id];
        for (size_t i = 0, count = rs_named_slots(info); i < count; i++)
            state->fields[info->fields[i]].owners += objects[id];
    }
    rs_release(objects, mark->classes.count * sizeof *objects);
    return true;
}

/* The node of the stack with which a path begins, or 0. */
static uint32_t stack_above(const rs_choice *state, uint32_t node) {
    while (state->nodes[node].parent)
        node = state->nodes[node].parent;
    return node && state->mark->labels.fields.list[state->nodes[node].field].kind == RS_HOLDER_STACK ? node
                                                                                                     : 0;
}

/* Stacks come before soft references in the first pass, but give way to them in the second. So a path that
 * met a stack's objects may retain them. */
static void credit_paths_to_stacks(const rs_choice *state) {
    const rs_mark *mark = state->mark;
    for (uint32_t i = 0; i < mark->plan.workers; i++) {
        for (size_t k = 0; k < mark->workers[i].repeats.count; k++) {
            const rs_edge *repeat = &mark->workers[i].repeats.list[k];
            uint32_t stack = stack_above(state, rs_label_met(repeat) / 2);
            uint32_t node = stack && !stack_above(state, repeat->label / 2) ? repeat->label / 2 : 0;
            uint64_t bytes = state->labels[2 * (size_t)stack].below;
            for (; node; node = state->nodes[node].parent) {
                rs_field_reach *field = &state->fields[state->nodes[node].field];
                field->of_stacks = bytes > field->of_stacks ? bytes : field->of_stacks;
            }
        }
    }
}

static void copy_path(const rs_choice *state, uint32_t node, rs_candidate *candidate) {
    for (uint32_t at = node; at; at = state->nodes[at].parent)
        candidate->depth++;
    uint32_t place = candidate->depth > RS_HOLDER_PATH ? RS_HOLDER_PATH : candidate->depth - (node != 0);
    for (uint32_t at = state->nodes[node].parent; at; at = state->nodes[at].parent) {
        if (place > 1 || !state->nodes[at].parent)
            candidate->path[--place] = state->mark->labels.fields.list[state->nodes[at].field];
    }
}

static rs_candidate *add_candidate(const rs_choice *state, uint32_t field) {
    rs_candidate *candidate = &state->candidates->list[state->candidates->count++];
    *candidate = (rs_candidate){.field = state->mark->labels.fields.list[field]};
    copy_path(state, state->fields[field].path, candidate);
    return candidate;
}

static uint32_t heaviest_child(const rs_choice *state, uint32_t parent) {
    size_t heaviest = 0;
    for (size_t node = parent + 1; node < state->mark->labels.paths.count; node++) {
        if (state->nodes[node].parent == parent &&
            (!heaviest || state->labels[2 * node].below > state->labels[2 * heaviest].below))
            heaviest = node;
    }
    return (uint32_t)heaviest;
}

/* A static field has an instance in each copy of its class. A ThreadLocal's values do not lie behind its
 * slot. */
static rs_noting noting_for(rs_choice *state, const rs_field *field, const rs_field_reach *reached) {
    uint64_t owners = field->kind == RS_HOLDER_STATIC ? reached->references : reached->owners;
    if (field->key < RS_FIRST_FIELD || field->kind > RS_HOLDER_FIELD)
        return RS_UNNOTED;
    if (owners <= 1 || (field->has_thread_local && field->kind == RS_HOLDER_STATIC))
        return RS_NOTED;
    if (field->has_thread_local || owners > RS_MOST_OWNERS || reached->bytes < owners * INSTANCE_BYTES ||
        state->owners_told_apart + owners > MOST_TOLD_APART)
        return RS_UNNOTED;
    state->owners_told_apart += owners;
    return RS_TOLD_APART;
}

static void add_field(rs_choice *state, uint32_t field) {
    const rs_field *fields = state->mark->labels.fields.list;
    rs_field_reach *reached = &state->fields[field];
    if (reached->chosen)
        return;
    reached->chosen = true;
    rs_candidate *candidate = add_candidate(state, field);
    candidate->gateway =
        field >= RS_FIRST_FIELD && reached->bytes >= GATEWAY_BYTES * (reached->references + 1);
    candidate->noting = noting_for(state, &fields[field], reached);
    if (fields[field].kind == RS_HOLDER_THREADS)
        candidate->onward = fields[state->nodes[heaviest_child(state, reached->path)].field];
}

/* What each retains alone is measured too, to be taken off. */
static bool choose_groups(rs_choice *state) {
    rs_field_group groups[RS_MOST_GROUPS];
    uint32_t count = 0;
    bool whole = rs_find_groups(state, groups, &count);
    const rs_field *fields = state->mark->labels.fields.list;
    for (const rs_field_group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < RS_SHARED_NAMES && group->fields[i]; i++)
            add_field(state, group->fields[i]);
        rs_candidate *candidate = add_candidate(state, group->fields[0]);
        candidate->other = fields[group->fields[1]];
        candidate->third = fields[group->fields[2]];
    }
    return whole;
}

static bool reaches_more(const void *item, const void *other) {
    return ((const rs_field_reach *)item)->bytes > ((const rs_field_reach *)other)->bytes;
}

static void choose_fields(rs_choice *state) {
    const rs_fields *fields = &state->mark->labels.fields;
    /* A little lower, since the heap of a survey changes between the passes. */
    uint64_t least = state->heap_bytes / RS_HOLDER_PART * 9 / 10 + 1;
    rs_field_reach largest[RS_SET_BITS];
    uint32_t count = 0;
    uint32_t possible = 0;
    for (uint32_t field = RS_FIRST_FIELD; field < fields->count; field++) {
        rs_field_reach *reached = &state->fields[field];
        reached->field = field;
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
    size_t label_bytes = sizeof(rs_reach) * 2 * mark->labels.paths.count;
    size_t bytes = label_bytes + mark->labels.fields.count * sizeof(rs_field_reach);
    char *memory = rs_reserve(bytes);
    if (!memory)
        return false;
    rs_choice state = {mark,
                       mark->labels.paths.nodes,
                       (rs_reach *)memory,
                       (rs_field_reach *)(memory + label_bytes),
                       candidates,
                       0,
                       0};
    candidates->count = 0;
    sum_paths(&state);
    credit_paths_to_stacks(&state);
    if (!count_owners(&state)) {
        rs_release(memory, bytes);
        return false;
    }
    for (uint32_t field = RS_FIELD_PASSING; field < RS_FIRST_FIELD; field++)
        add_field(&state, field);
    bool whole = choose_groups(&state);
    choose_fields(&state);
    rs_release(memory, bytes);
    return whole;
}

/* Returns the number of the field, or 0. */
static uint32_t add_bit(rs_labels *labels, const rs_field *field, uint32_t bit) {
    uint32_t id = rs_fields_enter(&labels->fields, *field);
    if (!id)
        return 0;
    uint16_t *mask = &labels->fields.list[id].mask;
    if (!*mask)
        *mask = (uint16_t)labels->sets.mask_count++;
    rs_set_add(&labels->sets.masks[*mask], bit);
    return id;
}

bool rs_install_candidates(rs_mark *mark, const rs_candidates *candidates) {
    rs_labels *labels = &mark->labels;
    if (!rs_mark_forget_labels(mark))
        return false;
    for (uint32_t bit = 0; bit < candidates->count; bit++) {
        const rs_candidate *candidate = &candidates->list[bit];
        uint32_t id = labels->sets.fields[bit] = add_bit(labels, &candidate->field, bit);
        add_bit(labels, &candidate->other, bit);
        add_bit(labels, &candidate->third, bit);
        if (id && candidate->noting)
            labels->fields.list[id].noting = candidate->noting;
        if (candidate->field.has_thread_local && !candidate->other.key)
            rs_set_add(&labels->sets.thread_locals, bit);
        if (candidate->gateway)
            rs_set_add(&labels->sets.gateways, bit);
    }
    add_bit(labels, &labels->fields.list[RS_FIELD_GUESSED], RS_PASSING_BIT);
    return true;
}

const rs_field *rs_current_field(const rs_mark *mark, const rs_field *field) {
    uint32_t id = rs_index_get(&mark->labels.fields.ids, field->key);
    return id ? &mark->labels.fields.list[id] : field;
}
