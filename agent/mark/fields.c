#include "mark/fields.h"

#include "os/memory.h"

enum { FIELDS_A_CLASS = 8, SPARE_FIELDS = 1 << 16 };

bool rs_fields_table_open(rs_fields *fields, size_t classes) {
    *fields = (rs_fields){.count = RS_FIRST_FIELD,
                          .limit = (uint32_t)(classes * FIELDS_A_CLASS + SPARE_FIELDS),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    fields->list = rs_reserve(fields->limit * sizeof *fields->list);
    if (!fields->list)
        return false;
    fields->list[RS_FIELD_SOFT].kind = RS_HOLDER_SOFT;
    fields->list[RS_FIELD_FINALIZER].kind = RS_HOLDER_FINALIZER;
    fields->list[RS_FIELD_JNI].kind = RS_HOLDER_JNI;
    fields->list[RS_FIELD_VIRTUAL_STACKS].kind = RS_HOLDER_STACK;
    return true;
}

void rs_fields_table_close(rs_fields *fields) {
    rs_release(fields->list, fields->limit * sizeof *fields->list);
    rs_index_clear(&fields->ids);
    *fields = (rs_fields){0};
}

uint32_t rs_fields_id(rs_fields *fields, uint64_t group, rs_field field) {
    uint64_t key = rs_mix(rs_mix(group) + ((uint64_t)field.offset << 3 | field.kind)) | UINT64_C(1) << 63;
    pthread_mutex_lock(&fields->lock);
    uint32_t *place = rs_index_place(&fields->ids, key);
    if (place && !*place && fields->count < fields->limit) {
        fields->list[fields->count] = field;
        *place = fields->count++;
    }
    uint32_t id = place ? *place : 0;
    fields->overflowed |= !id;
    pthread_mutex_unlock(&fields->lock);
    return id;
}
