#include "liveness/class_names.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "text/long_names.h"

#include <stdio.h>
#include <stdlib.h>

bool rs_class_names_open(rs_class_names *names, const rs_mark *mark) {
    uint32_t *first = calloc(2 * (size_t)mark->classes.count, sizeof *first);
    *names =
        (rs_class_names){.mark = mark, .first = first, .copies = first ? first + mark->classes.count : NULL};
    return first != NULL;
}

void rs_class_names_close(rs_class_names *names) {
    free(names->first);
    rs_index_clear(&names->by_name);
}

uint32_t rs_class_by_name(rs_class_names *names, uint32_t id) {
    if (!names->first[id]) {
        const rs_class_info *info = &names->mark->classes.infos[id];
        uint64_t key =
            info->described ? info->traits.name_key : names->mark->heap->read_traits(info->klass).name_key;
        uint32_t *first = rs_index_place(&names->by_name, key);
        if (first && !*first)
            *first = id;
        names->first[id] = first ? *first : id;
        names->copies[names->first[id]]++;
    }
    return names->first[id];
}

void rs_name_class(const rs_mark *mark, uint32_t id, char name[RS_NAME_SIZE]) {
    if (!rs_klass_name(mark->classes.infos[id].klass, name, RS_NAME_SIZE))
        (void)snprintf(name, RS_NAME_SIZE, "(unloaded)");
}

void rs_name_field(const rs_marking *marking, const rs_field *chosen, char name[RS_NAME_SIZE]) {
    static const char *const fixed[RS_FIRST_FIELD] = {[RS_FIELD_SOFT] = "soft references",
                                                      [RS_FIELD_FINALIZER] = "finalizer queue",
                                                      [RS_FIELD_JNI] = "JNI global references",
                                                      [RS_FIELD_VIRTUAL_STACKS] = "stack of virtual threads"};
    const rs_field *field = rs_current_field(&marking->mark, chosen);
    char class_name[RS_NAME_SIZE] = "(unloaded)";
    char own_name[RS_NAME_SIZE];
    if (field->key < RS_FIRST_FIELD) {
        (void)snprintf(name, RS_NAME_SIZE, "%s", fixed[field->key]);
    } else if (field->kind == RS_HOLDER_STACK || field->kind == RS_HOLDER_THREADS) {
        RS_NAME_JOIN(name, RS_NAME_SIZE, field->kind == RS_HOLDER_STACK ? "stack of " : "threads ",
                     rs_pool_text(&marking->pools, (uint32_t)field->owner));
    } else {
        /* The JVM adds some fields of its own, which have no name in the class. */
        if (!rs_field_name(field->owner, field->offset, field->kind == RS_HOLDER_STATIC, own_name,
                           sizeof own_name))
            (void)snprintf(own_name, sizeof own_name, "(at %u)", field->offset);
        rs_klass_name(field->owner, class_name, sizeof class_name);
        RS_NAME_JOIN(name, RS_NAME_SIZE, class_name, ".", own_name);
    }
}
