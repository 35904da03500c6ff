#include "liveness/holders.h"

#include "liveness/class_names.h"
#include "liveness/instances.h"
#include "text/largest.h"
#include "text/long_names.h"

#include <stdio.h>

typedef struct class_part {
    uint64_t bytes, objects;
    uint32_t id;
} class_part;

typedef struct summary {
    const rs_marking *marking;
    rs_retention retention;
    rs_class_names names;
    class_part *parts; /* by the id that stands for a name; all zero between holders */
} summary;

/* Two versions of a class can each have a field of one name. */
static void make_unique(rs_holders *holders, rs_holder *holder) {
    char name[RS_NAME_SIZE];
    char number[16];
    memcpy(name, holder->name, sizeof name);
    unsigned copies = 1;
    for (const rs_holder *other = holders->list; other < holder; other++) {
        if (strcmp(other->name, holder->name) != 0)
            continue;
        (void)snprintf(number, sizeof number, " (%u)", ++copies);
        RS_NAME_JOIN(holder->name, RS_NAME_SIZE, name, number);
    }
}

static void write_path(const rs_marking *marking, const rs_candidate *candidate, rs_holder *holder) {
    uint32_t length = candidate->depth ? candidate->depth - 1 : 0;
    holder->path_length = length < RS_HOLDER_PATH ? length : RS_HOLDER_PATH;
    for (uint32_t i = 0; i < holder->path_length; i++) {
        if (i == 1 && length > RS_HOLDER_PATH)
            (void)snprintf(holder->path[i], RS_NAME_SIZE, "...");
        else
            rs_name_field(marking, &candidate->path[i], holder->path[i]);
        if (candidate->field.has_thread_local && candidate->path[i].kind == RS_HOLDER_THREADS)
            rs_name_copy(holder->pool, RS_NAME_SIZE,
                         rs_pool_text(&marking->pools, (uint32_t)candidate->path[i].owner));
    }
}

static bool is_larger(const void *item, const void *other) {
    return ((const class_part *)item)->bytes > ((const class_part *)other)->bytes;
}

static void write_classes(summary *state, uint32_t bit, rs_holder *holder) {
    const rs_mark *mark = &state->marking->mark;
    const rs_labels *labels = &mark->labels;
    uint64_t by_role[RS_ROLES] = {0};
    for (uint32_t i = 1; i < labels->cell_count; i++) {
        const rs_cell *cell = &labels->cells[i];
        const rs_amount *amount = &state->retention.cells[i];
        if (!amount->bytes || cell->class_id < RS_FIRST_CLASS ||
            !rs_set_has(&labels->sets.list[cell->label], bit))
            continue;
        uint32_t id = rs_class_by_name(&state->names, cell->class_id);
        state->parts[id] = (class_part){state->parts[id].bytes + amount->bytes,
                                        state->parts[id].objects + amount->objects, id};
        by_role[mark->classes.infos[cell->class_id].traits.role] += amount->objects;
    }
    holder->loaders = by_role[RS_ROLE_LOADER];
    holder->deflaters = by_role[RS_ROLE_DEFLATER];
    holder->inflaters = by_role[RS_ROLE_INFLATER];
    holder->threads = by_role[RS_ROLE_THREAD];
    class_part largest[RS_HOLDER_CLASSES] = {{0}};
    for (uint32_t id = RS_FIRST_CLASS; id < mark->classes.count; id++) {
        if (!state->parts[id].bytes)
            continue;
        rs_keep_largest(largest, &holder->class_count, RS_HOLDER_CLASSES, &state->parts[id], sizeof *largest,
                        is_larger);
        state->parts[id] = (class_part){0};
    }
    for (uint32_t i = 0; i < holder->class_count; i++) {
        holder->classes[i] = (rs_holder_class){.objects = largest[i].objects, .bytes = largest[i].bytes};
        rs_name_class(mark, largest[i].id, holder->classes[i].name);
    }
}

static void write_holder(summary *state, const rs_retainer *retainer, rs_holder *holder) {
    const rs_marking *marking = state->marking;
    const rs_candidate *candidate = &marking->candidates->list[retainer->bit];
    rs_name_field(marking, &candidate->field, holder->name);
    holder->kind = candidate->field.kind;
    holder->bytes = retainer->amount.bytes;
    holder->objects = retainer->amount.objects;
    holder->native_bytes = retainer->native_bytes;
    holder->mapped_bytes = retainer->mapped_bytes;
    holder->soft_bytes = retainer->soft_bytes;
    if (candidate->onward.key)
        rs_name_field(marking, &candidate->onward, holder->through);
    holder->within = retainer->within;
    write_path(marking, candidate, holder);
    write_classes(state, retainer->bit, holder);
    for (uint32_t region = 0; region < marking->heap.regions; region++)
        holder->regions[region / 64] |= (uint64_t)rs_set_has(&state->retention.regions[region], retainer->bit)
                                        << region % 64;
}

static void say_what_is_missing(const rs_marking *marking, rs_holders *holders) {
    const rs_labels *labels = &marking->mark.labels;
    if (labels->sets.overflowed)
        (void)snprintf(holders->omitted, sizeof holders->omitted,
                       "the fields combine in more than %d ways, so some holders retain more than is shown",
                       RS_MAX_SETS / 2);
    else if (labels->fields.overflowed)
        (void)snprintf(holders->omitted, sizeof holders->omitted,
                       "the fields past the first %u were not measured", labels->fields.table.limit);
    else if (labels->segments.overflowed)
        (void)snprintf(holders->omitted, sizeof holders->omitted,
                       "the memory of foreign segments past the first %d was not counted", RS_MAX_SEGMENTS);
    else if (marking->candidates->left_out)
        (void)snprintf(
            holders->omitted, sizeof holders->omitted,
            "%u more fields could be holders, and were not measured: those through which least was reached",
            marking->candidates->left_out);
}

static void write_all(summary *state, rs_holders *holders) {
    const rs_retention *retention = &state->retention;
    const rs_marking *marking = state->marking;
    holders->quality = marking->quality;
    holders->timestamp_ms = marking->timestamp_ms;
    holders->live_bytes = retention->live_bytes;
    holders->unheld_bytes = retention->unheld_bytes;
    holders->native_bytes = retention->native_bytes;
    holders->mapped_bytes = retention->mapped_bytes;
    for (; holders->count < retention->count; holders->count++) {
        write_holder(state, &retention->list[holders->count], &holders->list[holders->count]);
        make_unique(holders, &holders->list[holders->count]);
    }
    for (; holders->shared_count < retention->pair_count; holders->shared_count++) {
        const rs_retainer *pair = &retention->pairs[holders->shared_count];
        rs_shared_holding *shared = &holders->shared[holders->shared_count];
        rs_name_field(marking, &marking->candidates->list[pair->bit].field, shared->names[0]);
        rs_name_field(marking, &marking->candidates->list[pair->bit].other, shared->names[1]);
        if (marking->candidates->list[pair->bit].third.key)
            rs_name_field(marking, &marking->candidates->list[pair->bit].third, shared->names[2]);
        shared->native_bytes = pair->native_bytes;
        shared->bytes = pair->amount.bytes;
    }
    say_what_is_missing(marking, holders);
}

bool rs_summarise_holders(rs_holders *holders, const rs_marking *marking, rs_held_samples **samples) {
    const rs_mark *mark = &marking->mark;
    size_t parts_bytes = mark->classes.count * sizeof(class_part);
    summary state = {.marking = marking, .parts = rs_reserve(parts_bytes)};
    holders->list = rs_reserve(RS_MAX_HOLDERS * sizeof *holders->list);
    bool whole = rs_class_names_open(&state.names, mark) && state.parts && holders->list &&
                 rs_retention_sum(&state.retention, mark, marking->candidates);
    if (whole)
        write_all(&state, holders);
    whole = whole && rs_summarise_instances(holders, marking, &state.retention);
    *samples = whole ? rs_sites_label(marking, &state.retention) : NULL;
    rs_retention_free(&state.retention);
    rs_class_names_close(&state.names);
    rs_release(state.parts, parts_bytes);
    return whole;
}

void rs_holders_free(rs_holders *holders) {
    for (uint32_t i = 0; holders->list && i < holders->count; i++)
        rs_sites_free(&holders->list[i].sites);
    for (uint32_t i = 0; i < holders->shared_count; i++)
        rs_sites_free(&holders->shared[i].sites);
    rs_release(holders->list, RS_MAX_HOLDERS * sizeof *holders->list);
    holders->list = NULL;
}
