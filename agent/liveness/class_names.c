#include "liveness/class_names.h"

#include "hotspot/objects.h"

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
