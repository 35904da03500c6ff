/* The registry's store: the running threads by rising tid, and the names of the last that ended.
 * The registry's lock guards all of it. */
#pragma once

#include "snapshot/common.h"

typedef struct rs_member {
    int32_t tid;
    uint32_t serial;
    void *handle;
    uint64_t started_ns;
    bool lasting; /* it has lived long enough to be worth a timer */
    int timer;
    bool untimed; /* it should have a timer, and could not get one */
    bool named;
    bool due; /* for the next visit */
    char name[RS_NAME_SIZE];
} rs_member;

/* The tid is repeated here so that a search touches no member. */
typedef struct rs_thread_slot {
    int32_t tid;
    rs_member *member;
} rs_thread_slot;

#define RS_ENDED_THREADS 256

typedef struct rs_thread_table {
    rs_thread_slot *slots;
    uint32_t count;
    uint32_t capacity;
    rs_member *ended[RS_ENDED_THREADS];
    uint32_t next_ended;
} rs_thread_table;

/* The place of the first thread whose tid is at least this. */
uint32_t rs_thread_table_place(const rs_thread_table *table, int32_t tid);
rs_member *rs_thread_table_find(const rs_thread_table *table, int32_t tid);
/* A running thread, or else the last one of that tid that ended. A serial of 0 matches any. */
const rs_member *rs_thread_table_recall(const rs_thread_table *table, int32_t tid, uint32_t serial);

/* Returns a member that is zeroed but for its tid, which must be new. NULL without memory. */
rs_member *rs_thread_table_add(rs_thread_table *table, int32_t tid);
void rs_thread_table_remove(rs_thread_table *table, rs_member *member);
void rs_thread_table_free(rs_thread_table *table);
