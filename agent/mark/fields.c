#include "mark/fields.h"

enum { FIELDS_A_CLASS = 8, SPARE_FIELDS = 1 << 16 };

bool rs_fields_table_open(rs_fields *fields, size_t classes) {
    static const rs_holder_kind kinds[RS_FIRST_FIELD] = {[RS_FIELD_SOFT] = RS_HOLDER_SOFT,
                                                         [RS_FIELD_FINALIZER] = RS_HOLDER_FINALIZER,
                                                         [RS_FIELD_JNI] = RS_HOLDER_JNI,
                                                         [RS_FIELD_VIRTUAL_STACKS] = RS_HOLDER_STACK};
    *fields = (rs_fields){.count = RS_FIRST_FIELD, .lock = PTHREAD_MUTEX_INITIALIZER};
    fields->list = rs_table_open(&fields->table, (uint32_t)(classes * FIELDS_A_CLASS + SPARE_FIELDS),
                                 sizeof *fields->list, 0);
    for (uint32_t id = 0; fields->list && id < RS_FIRST_FIELD; id++)
        fields->list[id] = (rs_field){.key = id, .kind = kinds[id]};
    return fields->list != NULL;
}

void rs_fields_table_close(rs_fields *fields) {
    rs_table_close(&fields->table, fields->list);
    rs_index_clear(&fields->ids);
    *fields = (rs_fields){0};
}

uint32_t rs_fields_enter(rs_fields *fields, rs_field field) {
    if (field.key < RS_FIRST_FIELD)
        return (uint32_t)field.key;
    pthread_mutex_lock(&fields->lock);
    uint32_t *place = rs_table_place(&fields->table, &fields->ids, field.key);
    if (place && !*place && rs_table_extend(&fields->table, fields->count)) {
        fields->list[fields->count] =
            (rs_field){.key = field.key, .offset = field.offset, .kind = field.kind, .serves = field.serves};
        *place = fields->count++;
    }
    uint32_t id = place ? *place : 0;
    /* An earlier marking's copy of the class may have been unloaded since. */
    fields->list[id].owner = field.owner;
    fields->overflowed |= !id;
    pthread_mutex_unlock(&fields->lock);
    return id;
}

uint32_t rs_fields_id(rs_fields *fields, uint64_t group, rs_field field) {
    field.key = rs_mix(rs_mix(group) + ((uint64_t)field.offset << 3 | field.kind)) | UINT64_C(1) << 63;
    return rs_fields_enter(fields, field);
}
