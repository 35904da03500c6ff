/* The survey: the marker beside the running application. It causes no safepoint, and reads the JVM's memory
 * only with safe reads. One runs at a time, and these calls are for the agent's thread. */
#pragma once

#include "hotspot/marking.h"
#include "snapshot/stage.h"
#include "waste/meter.h"

typedef struct rs_survey_order {
    bool with_holders;
    bool pressing; /* it runs at the application's priority, and not below it */
    uint32_t workers;
    uint64_t expected_bytes; /* live, going by the last marking and the collections since */
    rs_marking_sink sink;    /* take_counts may be NULL */
    /* If not NULL, it measures waste and nothing else. False if memory has run out. */
    bool (*take_waste)(const rs_marking *marking, const rs_meter *meter);
    rs_waste_facts waste_facts;
} rs_survey_order;

/* Returns NULL, or why it did not start. */
const char *rs_survey_start(rs_context *context, const rs_survey_order *order);

typedef struct rs_survey_state {
    bool ended;
    bool counted;        /* it has found live bytes that are to be believed */
    const char *failure; /* once it has ended: why it did not do all that was ordered; else NULL */
    bool out_of_room;    /* that was the reason */
    bool paced;          /* by a CPU quota */
    uint64_t cpu_ns, wall_ns;
} rs_survey_state;

/* False if there is no survey. One that has ended stays until it is finished. */
bool rs_survey_look(rs_survey_state *state);

/* Lowers what the survey under way expects to find. A firm figure can also raise it. */
void rs_survey_expect(uint64_t bytes, bool firm);

/* Makes a survey give up unless it has ended, waits for it, and frees it. */
void rs_survey_finish(void);

/* The same without waiting, on any thread. */
void rs_survey_interrupt(void);

/* With no survey: forgets the candidates that the next would have used again. */
void rs_survey_forget(void);
