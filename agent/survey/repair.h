/* Keeps a survey's marks true while the collector moves things. The marks and counts of a region that has
 * moved are dropped, and the others stay. A repair then finds the moved objects again from what referred to
 * them: the roots, the old slots that were noted as leading into young regions, and otherwise the regions
 * that the matrix shows to point there. Nearly every other slot is read only once, so what the application
 * replaces meanwhile counts once, in its old form or its new. */
#pragma once

#include "mark/mark.h"

/* Other work, which a pass lets in between its packets. */
typedef struct rs_interlude {
    void (*run)(void *argument);
    void *argument;
    uint64_t cpu_ns; /* that it has taken, which is no effort of the pass's */
} rs_interlude;

/* Zeroed at the start of each pass, but for the epochs and the interlude. */
typedef struct rs_damage {
    uint32_t *epochs;              /* by region: those in which the marks hold */
    const rs_interlude *interlude; /* or NULL */
    uint64_t waited_ns;            /* for the collector to rest */
    /* Reading a region again also finds what has replaced the objects counted from it. So where most would
     * have to be, the pass had better start over: it then has all the time until the collector's next move.
     */
    bool may_start_over;

    /* Since the last repair: */
    bool any;
    bool lost_work; /* objects that were found and not yet scanned, behind which anything may lie */
    uint64_t lost_bytes;
    bool units;
    bool revisit[RS_MAX_REGIONS + 1];
} rs_damage;

/* Waits until the collector rests, drops what has moved, and brings the heap's map up to date. */
void rs_catch_up(rs_mark *mark, rs_damage *damage);

/* The same, if there has been a pause. */
static inline void rs_keep_up(rs_mark *mark, rs_damage *damage) {
    if (mark->cache->pauses != mark->heap->pause_count())
        rs_catch_up(mark, damage);
}

/* Works off the queues. */
void rs_work_off(rs_mark *mark, rs_damage *damage);

/* With the queues idle: gives the marker the work that mends the damage. */
void rs_repair(rs_mark *mark, rs_damage *damage);
