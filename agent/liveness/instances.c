#include "liveness/instances.h"

#include "hotspot/objects.h"
#include "hotspot/peek.h"
#include "text/largest.h"

/* A survey loses track of an instance that moves, so it must have put this share down to single ones. */
#define LEAST_TOLD_APART 0.9

typedef struct summary {
    const rs_marking *marking;
    const rs_retention *retention;
    rs_peeker peeker;
    uint64_t owners[]; /* by field */
} summary;

static void count_owners(summary *state) {
    const rs_mark *mark = &state->marking->mark;
    for (uint32_t i = 1; i < mark->labels.cell_count; i++) {
        const rs_class_info *info = &mark->classes.infos[mark->labels.cells[i].class_id];
        for (size_t k = 0, count = rs_named_slots(info); k < count; k++)
            state->owners[info->fields[k]] += state->retention->cells[i].objects;
    }
}

static bool is_larger(const void *item, const void *other) {
    return ((const rs_holder_instance *)item)->bytes > ((const rs_holder_instance *)other)->bytes;
}

static void name_value(rs_holder *holder) {
    const rs_holder_instance *largest = holder->largest;
    rs_object value;
    if (!rs_object_at(rs_peek_slot(largest->owner + largest->offset), &value) ||
        !rs_klass_name(value.klass, holder->value_class, sizeof holder->value_class) ||
        !rs_has_stayed(largest->owner, largest->epoch))
        holder->value_class[0] = '\0';
}

static int64_t entries_of(summary *state, const rs_holder_instance *instance) {
    const rs_heap_description *heap = &state->marking->heap;
    uint64_t pauses = heap->pause_count();
    int64_t entries = rs_peek_entries(&state->peeker, rs_peek_slot(instance->owner + instance->offset));
    return rs_has_stayed(instance->owner, instance->epoch) && pauses == heap->pause_count() ? entries
                                                                                            : RS_UNKNOWN;
}

static void list_instances(summary *state, uint32_t field, rs_holder *holder) {
    const rs_mark *mark = &state->marking->mark;
    const rs_instances *instances = &mark->labels.instances;
    uint64_t told_apart = 0;
    uint32_t found = 0;
    holder->has_entries = true;
    for (uint32_t i = 1; i < instances->count; i++) {
        const rs_instance *noted = &instances->list[i];
        if (noted->field != field || !rs_stayed(mark, noted->owner, noted->epoch))
            continue;
        rs_holder_instance instance = {.bytes = state->retention->instances[i],
                                       .owner = mark->map.base + noted->owner,
                                       .epoch = noted->epoch,
                                       .offset = noted->offset};
        instance.entries = entries_of(state, &instance);
        holder->has_entries &= instance.entries >= 0;
        holder->entries += (uint64_t)instance.entries;
        told_apart += instance.bytes;
        found++;
        rs_keep_largest(holder->largest, &holder->largest_count, RS_HOLDER_INSTANCES, &instance,
                        sizeof instance, is_larger);
    }
    holder->has_entries &= found != 0;
    if (holder->kind == RS_HOLDER_STATIC && found)
        holder->instances = found;
    if (found == 1)
        holder->largest[0].bytes = holder->bytes;
    else if (mark->labels.fields.list[field].noting != RS_TOLD_APART || mark->labels.sets.crowded ||
             (mark->plan.concurrent && (double)told_apart < LEAST_TOLD_APART * (double)holder->bytes))
        holder->largest_count = 0;
    if (holder->largest_count)
        name_value(holder);
}

bool rs_summarise_instances(rs_holders *holders, const rs_marking *marking, const rs_retention *retention) {
    const rs_labels *labels = &marking->mark.labels;
    size_t bytes = sizeof(summary) + labels->fields.count * sizeof(uint64_t);
    summary *state = rs_reserve(bytes);
    if (!state)
        return false;
    state->marking = marking;
    state->retention = retention;
    count_owners(state);
    for (uint32_t i = 0; i < holders->count; i++) {
        rs_holder *holder = &holders->list[i];
        uint32_t field = labels->sets.fields[retention->list[i].bit];
        uint32_t pool = (uint32_t)labels->fields.list[field].owner;
        holder->instances = holder->kind == RS_HOLDER_FIELD     ? state->owners[field]
                            : holder->kind == RS_HOLDER_THREADS ? rs_pool_size(&marking->pools, pool)
                                                                : 1;
        if (labels->fields.list[field].noting)
            list_instances(state, field, holder);
    }
    rs_release(state, bytes);
    return true;
}
