/* What the two passes that measure holders share between their workers: the meaning of each label, and the
 * memory for those of the objects. Workers come here only for what their own memo lacks. */
#pragma once

#include "mark/arena.h"
#include "mark/instances.h"
#include "mark/off_heap.h"
#include "mark/paths.h"
#include "mark/sets.h"

typedef enum rs_pass {
    RS_PASS_PLAIN, /* counts classes and references */
    RS_PASS_PATHS, /* the same, with labels that find the fields worth measuring */
    RS_PASS_SETS   /* measures them, and counts only by cell */
} rs_pass;

enum { RS_MAX_CELLS = 1 << 20 };

/* The objects of one class that have one set. */
typedef struct rs_cell {
    uint32_t label, class_id;
} rs_cell;

typedef struct rs_labels {
    rs_fields fields;
    rs_paths paths;
    rs_sets sets;
    rs_instances instances;
    rs_segments segments;
    rs_cell *cells; /* from 1 up */
    uint32_t cell_count;
    rs_table cell_table;
    rs_index cell_ids;
    size_t cell_bytes, path_bytes;
    rs_arena chunks;
    pthread_mutex_t lock;
} rs_labels;

/* Close them even if this fails. The workers keep so many bytes for each cell, and for each path. */
bool rs_labels_open(rs_labels *labels, size_t classes, size_t cell_bytes, size_t path_bytes);
void rs_labels_close(rs_labels *labels);

/* With no worker at work: forgets the paths, sets and cells, and which fields are measured. */
bool rs_labels_clear(rs_labels *labels);

/* Whether anything was left out for want of memory. */
bool rs_labels_out_of_room(const rs_labels *labels);

typedef enum rs_question {
    RS_ASK_PATH = 1, /* a label and a field */
    RS_ASK_SET,      /* a label and a mask */
    RS_ASK_MEET,     /* two labels */
    RS_ASK_CELL      /* a label and a class; the answer is 0 if there is no room */
} rs_question;

uint32_t rs_labels_ask(rs_labels *labels, rs_question question, uint32_t label, uint32_t with);

enum { RS_MEMO_BITS = 12 };

/* A worker's recent answers. A zeroed one is empty. */
typedef struct rs_label_memo {
    struct {
        uint64_t question;
        uint32_t answer;
    } entries[1 << RS_MEMO_BITS];
} rs_label_memo;

static inline uint32_t rs_labels_recall(rs_labels *labels, rs_label_memo *memo, rs_question question,
                                        uint32_t label, uint32_t with) {
    uint64_t key = (uint64_t)question << 56 | (uint64_t)label << 32 | with;
    size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RS_MEMO_BITS);
    if (__builtin_expect(memo->entries[at].question != key, 0)) {
        memo->entries[at].question = key;
        memo->entries[at].answer = rs_labels_ask(labels, question, label, with);
    }
    return memo->entries[at].answer;
}
