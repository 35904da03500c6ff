/* Keeps a survey's marks true while the collector moves things. The marks and counts of a zone that has moved
 * are dropped, and the others stay. A repair then finds the moved objects again from what referred to them:
 * the roots, the remembered set, and otherwise the zones that the matrix shows to point there. Nearly every
 * other slot is read only once, so what the application replaces meanwhile counts once, in its old form or
 * its new. All of this is for the task's leader, with the other workers held. */
#pragma once

#include "mark/task.h"

/* What the collector has undone since the last repair. */
typedef struct rs_losses {
    bool any;
    bool work; /* objects that were found and not yet scanned, behind which anything may lie */
    uint64_t bytes;
    bool class_roots;
} rs_losses;

/* One pass of a survey. */
typedef struct rs_tracer {
    rs_task *task;
    rs_mark *mark;
    uint32_t *epochs;   /* by region of the display: those in which the marks hold */
    uint64_t waited_ns; /* for the collector to rest */
    /* Reading a zone again also finds what has replaced the objects counted from it. So where most would have
     * to be, the pass had better start over: it then has all the time until the collector's next move. */
    bool may_start_over;
    rs_losses lost;
} rs_tracer;

/* Waits until the collector rests, drops what has moved, and brings the heap's map up to date. */
void rs_catch_up(rs_tracer *tracer);

/* Has all workers work off the queues, and catches up after each pause. */
void rs_work_off(rs_tracer *tracer);

/* With the queues idle: gives the marker the work that makes good the losses. */
void rs_repair(rs_tracer *tracer);
