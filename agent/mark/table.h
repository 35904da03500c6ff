/* An array that fills from its start and never moves, so that workers can read it while it grows. Only its
 * entries are taken from the account. Its user does the locking. */
#pragma once

#include "mark/index.h"
#include "os/account.h"
#include "os/memory.h"

/* A zeroed one may be closed. */
typedef struct rs_table {
    size_t reserved_bytes;
    size_t entry_cost; /* with what others keep for each entry */
    size_t paid_bytes;
    uint32_t limit;
    _Atomic bool out_of_room;
} rs_table;

/* Returns the array, or NULL. */
static inline void *rs_table_open(rs_table *table, uint32_t limit, size_t entry_bytes, size_t other_bytes) {
    *table = (rs_table){
        .reserved_bytes = limit * entry_bytes, .entry_cost = entry_bytes + other_bytes, .limit = limit};
    return rs_reserve_unpaid(table->reserved_bytes);
}

static inline void rs_table_close(rs_table *table, void *array) {
    rs_release_unpaid(array, table->reserved_bytes);
    rs_account_give(table->paid_bytes);
    *table = (rs_table){0};
}

/* Whether one more entry fits after so many, and is now paid for. */
static inline bool rs_table_extend(rs_table *table, uint32_t count) {
    if (count >= table->limit)
        return false;
    bool paid = rs_account_take(table->entry_cost);
    table->paid_bytes += paid ? table->entry_cost : 0;
    table->out_of_room |= !paid;
    return paid;
}

/* A key's place in an index that goes with the table; NULL, and out_of_room, if there is no memory. */
static inline uint32_t *rs_table_place(rs_table *table, rs_index *index, uint64_t key) {
    uint32_t *place = rs_index_place(index, key);
    table->out_of_room |= !place;
    return place;
}
