#include "mark/instances.h"

#include "mark/marks.h"

uint32_t rs_epoch_of(const rs_mark *mark, uint64_t position) {
    return mark->plan.concurrent ? mark->map.bins[position >> mark->map.bin_shift].epoch
                                 : mark->heap->epoch_at(mark->map.base + position);
}

bool rs_stayed(const rs_mark *mark, uint64_t position, uint32_t epoch) {
    return !mark->plan.concurrent ||
           (rs_epoch_of(mark, position) == epoch && rs_zone_of_object(&mark->map, position) &&
            rs_is_marked(&mark->map, position));
}

/* 0 if there is no room. */
static uint32_t number_of(rs_instances *instances, rs_instance instance) {
    uint64_t key = rs_mix(rs_mix(instance.owner + instance.offset) + instance.epoch) | 1;
    uint32_t *number = rs_table_place(&instances->table, &instances->ids, key);
    if (number && !*number && rs_table_extend(&instances->table, instances->count)) {
        instances->list[instances->count] = instance;
        *number = instances->count++;
    }
    return number ? *number : 0;
}

uint32_t rs_note_instance(rs_worker *worker, uint64_t owner, uint32_t offset, uint32_t field,
                          uint32_t label) {
    rs_labels *labels = &worker->mark->labels;
    rs_instance instance = {owner, rs_epoch_of(worker->mark, owner), offset, field};
    uint8_t *noting = &labels->fields.list[field].noting;
    pthread_mutex_lock(&labels->lock);
    uint32_t number = number_of(&labels->instances, instance);
    if (!number ||
        (*noting == RS_TOLD_APART && !rs_sets_add_instance(&labels->sets, &label, (uint16_t)number)))
        __atomic_store_n(noting, RS_UNNOTED, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&labels->lock);
    return label;
}
