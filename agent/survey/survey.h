/* The survey: the marker on one thread beside the running application. It causes no safepoint, and reads the
 * JVM's memory only with safe reads. One runs at a time, and these calls are for the agent's thread. */
#pragma once

#include "hotspot/marking.h"
#include "snapshot/stage.h"

typedef struct rs_survey_order {
    bool pressing;           /* it runs at the application's priority, and not below it */
    size_t label_bytes;      /* as in rs_mark_plan */
    uint64_t expected_bytes; /* live, going by the last marking and the collections since */
    rs_marking_sink sink;    /* take_counts may be NULL */
} rs_survey_order;

/* Returns NULL, or why it did not start. */
const char *rs_survey_start(rs_context *context, const rs_survey_order *order);

typedef struct rs_survey_state {
    bool ended;
    bool counted;                /* the first pass was whole */
    const char *failure;         /* once it has ended: why a pass was not; else NULL */
    bool out_of_room;            /* that was the reason */
    const char *recount_failure; /* why the last recount was not whole; else NULL */
    uint32_t counts;             /* that have ended, whole or not: the first pass, and recounts */
    uint64_t cpu_ns, wall_ns;
    uint64_t counting_cpu_ns; /* the part that those took */
} rs_survey_state;

/* False if there is no survey. One that has ended stays until it is finished. */
bool rs_survey_look(rs_survey_state *state);

/* Has a survey that is measuring the holders break off, count the live bytes again, and go on. False if it is
 * about to end. */
bool rs_survey_recount(uint64_t expected_bytes);

/* Lowers what the count under way expects to find. */
void rs_survey_expect_at_most(uint64_t bytes);

/* Makes a survey give up unless it has ended, waits for it, and frees it. */
void rs_survey_finish(void);

/* The same without waiting, on any thread. */
void rs_survey_interrupt(void);
