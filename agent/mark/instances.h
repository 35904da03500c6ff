/* The instances of a field, where they are few: each one's slot is noted in the second pass, so that what it
 * refers to can be looked at afterwards. Where there are several, each is also an element of the sets, as its
 * field is, and so gets the bytes that it alone retains. */
#pragma once

#include "mark/table.h"

enum { RS_MAX_INSTANCES = 4096, RS_MOST_OWNERS = 512 };

/* What the second pass does with the slots of a field. */
typedef enum rs_noting { RS_UNNOTED, RS_NOTED, RS_TOLD_APART } rs_noting;

typedef struct rs_instance {
    uint64_t owner; /* a position */
    uint32_t epoch; /* of that memory */
    uint32_t offset, field;
} rs_instance;

typedef struct rs_instances {
    rs_instance *list; /* from 1 up */
    uint32_t count;
    rs_table table;
    rs_index ids;
} rs_instances;

struct rs_worker;
struct rs_mark;

/* For a slot of a noted field that is not null. Returns the label that the slot hands on, before its field is
 * added. A field that finds no room is not noted any more. */
uint32_t rs_note_instance(struct rs_worker *worker, uint64_t owner, uint32_t offset, uint32_t field,
                          uint32_t label);

/* The epoch of a position's memory, as the marking has it. */
uint32_t rs_epoch_of(const struct rs_mark *mark, uint64_t position);

/* After the pass: whether an object that was noted is still marked where it was. A survey notes one that has
 * moved again. */
bool rs_stayed(const struct rs_mark *mark, uint64_t position, uint32_t epoch);
