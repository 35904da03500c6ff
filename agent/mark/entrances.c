/* A structure whose objects link to each other can be entered by several fields, such as the two ends of a
 * list, and each then leads to all of it. The first pass's paths meet there in a single place, which no
 * sample of the repeats would show. But they all go on by fields of the same class. */
#include "mark/reach.h"
#include "text/largest.h"

typedef struct structure {
    uint64_t bytes;
    uint32_t node; /* the first on a path whose field belongs to the structure's class */
} structure;

static const rs_field *field_at(const rs_choice *state, uint32_t node) {
    return &state->mark->labels.fields.list[state->nodes[node].field];
}

static bool have_one_class(const rs_choice *state, uint32_t node, uint32_t other) {
    return field_at(state, node)->kind == RS_HOLDER_FIELD &&
           field_at(state, other)->kind == RS_HOLDER_FIELD &&
           field_at(state, node)->owner == field_at(state, other)->owner;
}

/* The first node on the way to a node that has a field of the same class; it may be the node itself. */
static uint32_t first_of_its_class(const rs_choice *state, uint32_t node) {
    uint32_t first = node;
    for (uint32_t at = state->nodes[node].parent; at; at = state->nodes[at].parent)
        first = have_one_class(state, at, node) ? at : first;
    return first;
}

static bool is_larger(const void *item, const void *other) {
    return ((const structure *)item)->bytes > ((const structure *)other)->bytes;
}

static uint32_t find_structures(const rs_choice *state, uint64_t least, structure *largest) {
    uint32_t count = 0;
    for (uint32_t node = 1; node < state->mark->labels.paths.count; node++) {
        uint32_t first = first_of_its_class(state, node);
        structure found = {state->labels[2 * (size_t)first].below, first};
        bool is_new = first != node && found.bytes >= least;
        for (uint32_t i = 0; is_new && i < count; i++)
            is_new = !have_one_class(state, largest[i].node, first);
        if (is_new)
            rs_keep_largest(largest, &count, RS_MOST_STRUCTURES, &found, sizeof found, is_larger);
    }
    return count;
}

/* Returns their number, or 0 if there are more than a group can name. */
static uint32_t gather_entrances(const rs_choice *state, uint32_t inside, rs_field_group *group) {
    uint32_t count = 0;
    for (uint32_t node = 1; node < state->mark->labels.paths.count; node++) {
        uint32_t entrance = state->nodes[node].parent;
        if (!entrance || !have_one_class(state, node, inside) || first_of_its_class(state, node) != node ||
            field_at(state, entrance)->kind > RS_HOLDER_FIELD ||
            rs_group_has(group, state->nodes[entrance].field))
            continue;
        if (count == RS_SHARED_NAMES)
            return 0;
        group->fields[count++] = state->nodes[entrance].field;
    }
    return count;
}

uint32_t rs_find_entrances(const rs_choice *state, uint64_t least_bytes,
                           rs_field_group entrances[RS_MOST_STRUCTURES]) {
    structure structures[RS_MOST_STRUCTURES];
    uint32_t count = 0;
    for (uint32_t i = 0, found = find_structures(state, least_bytes, structures); i < found; i++) {
        entrances[count] = (rs_field_group){.bytes = structures[i].bytes};
        count += gather_entrances(state, structures[i].node, &entrances[count]) > 1;
    }
    return count;
}
