/* One pass of a survey: it traces, repairs what the collector has undone meanwhile, and goes on until the
 * marks are whole or it is clear that they will not be. */
#pragma once

#include "survey/repair.h"

typedef enum rs_trace_outcome {
    RS_TRACE_WHOLE,
    RS_TRACE_OVERTAKEN, /* by the collector or the application */
    RS_TRACE_ENDED      /* mark->ending says why */
} rs_trace_outcome;

typedef struct rs_trace_order {
    rs_pass pass;
    /* The live bytes that the collector's figures and the last marking suggest, or 0. Another thread may
     * renew them meanwhile. */
    const _Atomic uint64_t *expected_bytes;
    /* An application that moves much of its data at once, as a hash table does when it grows, can take it
     * from where the survey has not been to where it has. One that replaces much while the collector moves it
     * can have both forms counted. So a pass that is clearly off is run again, until one bears out the one
     * before it. */
    bool until_believed;
    uint32_t *epochs; /* by region: gets those in which its figures hold */
} rs_trace_order;

typedef struct rs_trace_result {
    rs_trace_outcome outcome;
    bool believed;
    uint64_t live_bytes;
    uint64_t middle_ns; /* of the last trace: its figures are of no single moment, but nearest to this */
} rs_trace_result;

/* For the leader of a task with a concurrent mark. */
rs_trace_result rs_trace(rs_task *task, const rs_trace_order *order);
