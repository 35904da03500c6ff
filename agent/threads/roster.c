#include "threads/roster.h"

#include <stdlib.h>
#include <string.h>

uint32_t rs_roster_place(const rs_roster *roster, int32_t tid) {
    uint32_t low = 0;
    for (uint32_t high = roster->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (roster->seats[middle].tid < tid)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rs_member *rs_roster_find(const rs_roster *roster, int32_t tid) {
    uint32_t place = rs_roster_place(roster, tid);
    return place < roster->count && roster->seats[place].tid == tid ? roster->seats[place].member : NULL;
}

static bool is_thread(const rs_member *member, int32_t tid, uint32_t serial) {
    return member && member->tid == tid && (!serial || member->serial == serial);
}

const rs_member *rs_roster_recall(const rs_roster *roster, int32_t tid, uint32_t serial) {
    const rs_member *member = rs_roster_find(roster, tid);
    for (uint32_t age = 1; age <= RS_ROSTER_ENDED && !is_thread(member, tid, serial); age++)
        member = roster->ended[(roster->next_ended - age) % RS_ROSTER_ENDED];
    return is_thread(member, tid, serial) ? member : NULL;
}

rs_member *rs_roster_add(rs_roster *roster, int32_t tid) {
    if (roster->count == roster->capacity) {
        uint32_t capacity = roster->capacity ? roster->capacity * 2 : 64;
        rs_seat *seats = realloc(roster->seats, capacity * sizeof *seats);
        if (!seats)
            return NULL;
        roster->seats = seats;
        roster->capacity = capacity;
    }
    rs_member *member = calloc(1, sizeof *member);
    if (!member)
        return NULL;
    member->tid = tid;
    uint32_t place = rs_roster_place(roster, tid);
    memmove(&roster->seats[place + 1], &roster->seats[place], (roster->count++ - place) * sizeof(rs_seat));
    roster->seats[place] = (rs_seat){tid, member};
    return member;
}

void rs_roster_remove(rs_roster *roster, rs_member *member) {
    uint32_t place = rs_roster_place(roster, member->tid);
    memmove(&roster->seats[place], &roster->seats[place + 1], (--roster->count - place) * sizeof(rs_seat));
    if (!member->named) {
        free(member);
        return;
    }
    rs_member **oldest = &roster->ended[roster->next_ended++ % RS_ROSTER_ENDED];
    free(*oldest);
    *oldest = member;
}

void rs_roster_free(rs_roster *roster) {
    for (uint32_t i = 0; i < roster->count; i++)
        free(roster->seats[i].member);
    for (uint32_t i = 0; i < RS_ROSTER_ENDED; i++)
        free(roster->ended[i]);
    free(roster->seats);
    *roster = (rs_roster){0};
}
