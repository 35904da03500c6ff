#include "mark/labels.h"

#include "os/memory.h"

bool rs_labels_open(rs_labels *labels, size_t classes, size_t limit_bytes) {
    labels->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    labels->cells = rs_reserve(RS_MAX_CELLS * sizeof(rs_cell));
    labels->cell_count = 1;
    rs_arena_open(&labels->chunks, limit_bytes);
    return labels->cells && rs_fields_table_open(&labels->fields, classes) && rs_paths_open(&labels->paths) &&
           rs_sets_open(&labels->sets);
}

void rs_labels_close(rs_labels *labels) {
    rs_fields_table_close(&labels->fields);
    rs_paths_close(&labels->paths);
    rs_sets_close(&labels->sets);
    rs_release(labels->cells, RS_MAX_CELLS * sizeof(rs_cell));
    labels->cells = NULL;
    rs_index_clear(&labels->cell_ids);
    rs_arena_clear(&labels->chunks);
}

size_t rs_labels_bytes(const rs_labels *labels) {
    enum { INDEXED = 24 }; /* about what a place in an index takes */
    return labels->chunks.taken + labels->fields.count * (sizeof(rs_field) + INDEXED) +
           labels->paths.count * (sizeof(rs_path) + INDEXED) +
           labels->sets.count * (sizeof(rs_set) + INDEXED) + labels->cell_count * (sizeof(rs_cell) + INDEXED);
}

static uint32_t cell_of(rs_labels *labels, uint32_t label, uint32_t class_id) {
    uint32_t *cell = rs_index_place(&labels->cell_ids, (uint64_t)label << 32 | class_id);
    if (cell && !*cell && labels->cell_count < RS_MAX_CELLS) {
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
