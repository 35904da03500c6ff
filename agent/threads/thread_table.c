#include "threads/thread_table.h"

#include <stdlib.h>
#include <string.h>

uint32_t rs_thread_table_place(const rs_thread_table *table, int32_t tid) {
    uint32_t low = 0;
    for (uint32_t high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->seats[middle].tid < tid)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rs_member *rs_thread_table_find(const rs_thread_table *table, int32_t tid) {
    uint32_t place = rs_thread_table_place(table, tid);
    return place < table->count && table->seats[place].tid == tid ? table->seats[place].member : NULL;
}

static bool is_thread(const rs_member *member, int32_t tid, uint32_t serial) {
    return member && member->tid == tid && (!serial || member->serial == serial);
}

const rs_member *rs_thread_table_recall(const rs_thread_table *table, int32_t tid, uint32_t serial) {
    const rs_member *member = rs_thread_table_find(table, tid);
    for (uint32_t age = 1; age <= RS_ROSTER_ENDED && !is_thread(member, tid, serial); age++)
        member = table->ended[(table->next_ended - age) % RS_ROSTER_ENDED];
    return is_thread(member, tid, serial) ? member : NULL;
}

rs_member *rs_thread_table_add(rs_thread_table *table, int32_t tid) {
    if (table->count == table->capacity) {
        uint32_t capacity = table->capacity ? table->capacity * 2 : 64;
        rs_seat *seats = realloc(table->seats, capacity * sizeof *seats);
        if (!seats)
            return NULL;
        table->seats = seats;
        table->capacity = capacity;
    }
    rs_member *member = calloc(1, sizeof *member);
    if (!member)
        return NULL;
    member->tid = tid;
    uint32_t place = rs_thread_table_place(table, tid);
    memmove(&table->seats[place + 1], &table->seats[place], (table->count++ - place) * sizeof(rs_seat));
    table->seats[place] = (rs_seat){tid, member};
    return member;
}

void rs_thread_table_remove(rs_thread_table *table, rs_member *member) {
    uint32_t place = rs_thread_table_place(table, member->tid);
    memmove(&table->seats[place], &table->seats[place + 1], (--table->count - place) * sizeof(rs_seat));
    if (!member->named) {
        free(member);
        return;
    }
    rs_member **oldest = &table->ended[table->next_ended++ % RS_ROSTER_ENDED];
    free(*oldest);
    *oldest = member;
}

void rs_thread_table_free(rs_thread_table *table) {
    for (uint32_t i = 0; i < table->count; i++)
        free(table->seats[i].member);
    for (uint32_t i = 0; i < RS_ROSTER_ENDED; i++)
        free(table->ended[i]);
    free(table->seats);
    *table = (rs_thread_table){0};
}
