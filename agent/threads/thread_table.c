#include "threads/thread_table.h"

#include "text/by_tid.h"

#include <stdlib.h>
#include <string.h>

uint32_t rs_thread_table_place(const rs_thread_table *table, int32_t tid) {
    return RS_PLACE_BY_TID(table->slots, table->count, tid);
}

rs_member *rs_thread_table_find(const rs_thread_table *table, int32_t tid) {
    uint32_t place = rs_thread_table_place(table, tid);
    return place < table->count && table->slots[place].tid == tid ? table->slots[place].member : NULL;
}

static bool is_thread(const rs_member *member, int32_t tid, uint32_t serial) {
    return member && member->tid == tid && (!serial || member->serial == serial);
}

const rs_member *rs_thread_table_recall(const rs_thread_table *table, int32_t tid, uint32_t serial) {
    const rs_member *member = rs_thread_table_find(table, tid);
    for (uint32_t age = 1; age <= RS_ENDED_THREADS && !is_thread(member, tid, serial); age++)
        member = table->ended[(table->next_ended - age) % RS_ENDED_THREADS];
    return is_thread(member, tid, serial) ? member : NULL;
}

rs_member *rs_thread_table_add(rs_thread_table *table, int32_t tid) {
    if (table->count == table->capacity) {
        uint32_t capacity = table->capacity ? table->capacity * 2 : 64;
        rs_thread_slot *slots = realloc(table->slots, capacity * sizeof *slots);
        if (!slots)
            return NULL;
        table->slots = slots;
        table->capacity = capacity;
    }
    rs_member *member = calloc(1, sizeof *member);
    if (!member)
        return NULL;
    member->tid = tid;
    uint32_t place = rs_thread_table_place(table, tid);
    memmove(&table->slots[place + 1], &table->slots[place],
            (table->count++ - place) * sizeof(rs_thread_slot));
    table->slots[place] = (rs_thread_slot){tid, member};
    return member;
}

void rs_thread_table_remove(rs_thread_table *table, rs_member *member) {
    uint32_t place = rs_thread_table_place(table, member->tid);
    memmove(&table->slots[place], &table->slots[place + 1],
            (--table->count - place) * sizeof(rs_thread_slot));
    if (!member->named) {
        free(member);
        return;
    }
    rs_member **oldest = &table->ended[table->next_ended++ % RS_ENDED_THREADS];
    free(*oldest);
    *oldest = member;
}

void rs_thread_table_free(rs_thread_table *table) {
    for (uint32_t i = 0; i < table->count; i++)
        free(table->slots[i].member);
    for (uint32_t i = 0; i < RS_ENDED_THREADS; i++)
        free(table->ended[i]);
    free(table->slots);
    *table = (rs_thread_table){0};
}
