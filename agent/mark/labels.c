#include "mark/labels.h"

static bool open_meanings(rs_labels *labels) {
    labels->cells = rs_table_open(&labels->cell_table, RS_MAX_CELLS, sizeof(rs_cell), labels->cell_bytes);
    labels->cell_count = 1;
    rs_instances *instances = &labels->instances;
    rs_segments *segments = &labels->segments;
    instances->list = rs_table_open(&instances->table, RS_MAX_INSTANCES, sizeof(rs_instance), 0);
    instances->count = 1;
    segments->list = rs_table_open(&segments->table, RS_MAX_SEGMENTS, sizeof(rs_segment), 0);
    return labels->cells && instances->list && segments->list &&
           rs_paths_open(&labels->paths, labels->path_bytes) && rs_sets_open(&labels->sets);
}

static void close_meanings(rs_labels *labels) {
    rs_paths_close(&labels->paths);
    rs_sets_close(&labels->sets);
    rs_table_close(&labels->cell_table, labels->cells);
    labels->cells = NULL;
    rs_index_clear(&labels->cell_ids);
    rs_table_close(&labels->instances.table, labels->instances.list);
    rs_index_clear(&labels->instances.ids);
    labels->instances = (rs_instances){0};
    rs_table_close(&labels->segments.table, labels->segments.list);
    labels->segments = (rs_segments){0};
}

bool rs_labels_open(rs_labels *labels, size_t classes, size_t cell_bytes, size_t path_bytes) {
    labels->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    labels->cell_bytes = cell_bytes;
    labels->path_bytes = path_bytes;
    rs_arena_open(&labels->chunks);
    return rs_fields_table_open(&labels->fields, classes) && open_meanings(labels);
}

void rs_labels_close(rs_labels *labels) {
    rs_fields_table_close(&labels->fields);
    close_meanings(labels);
    rs_arena_clear(&labels->chunks);
}

bool rs_labels_clear(rs_labels *labels) {
    for (uint32_t id = 0; id < labels->fields.count; id++)
        labels->fields.list[id].mask = labels->fields.list[id].noting = 0;
    close_meanings(labels);
    return open_meanings(labels);
}

bool rs_labels_out_of_room(const rs_labels *labels) {
    return labels->fields.table.out_of_room || labels->paths.table.out_of_room ||
           labels->sets.table.out_of_room;
}

static uint32_t cell_of(rs_labels *labels, uint32_t label, uint32_t class_id) {
    uint32_t *cell = rs_index_place(&labels->cell_ids, (uint64_t)label << 32 | class_id);
    if (cell && !*cell && rs_table_extend(&labels->cell_table, labels->cell_count)) {
        labels->cells[labels->cell_count] = (rs_cell){label, class_id};
        *cell = labels->cell_count++;
    }
    return cell ? *cell : 0;
}

uint32_t rs_labels_ask(rs_labels *labels, rs_question question, uint32_t label, uint32_t with) {
    uint32_t answer = 0;
    pthread_mutex_lock(&labels->lock);
    if (question == RS_ASK_PATH)
        answer = rs_paths_cross(&labels->paths, &labels->fields, label, with);
    else if (question == RS_ASK_SET)
        answer = rs_sets_cross(&labels->sets, label, with);
    else if (question == RS_ASK_MEET)
        answer = rs_sets_meet(&labels->sets, label, with);
    else
        answer = cell_of(labels, label, with);
    pthread_mutex_unlock(&labels->lock);
    return answer;
}
