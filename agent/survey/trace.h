/* One pass of a survey: it traces, repairs what the collector has undone meanwhile, and goes on until the
 * marks are whole or it is clear that they will not be. */
#pragma once

#include "survey/repair.h"

typedef enum rs_trace_outcome {
    RS_TRACE_WHOLE,
    RS_TRACE_OVERTAKEN, /* by the collector or the application */
    RS_TRACE_ENDED      /* mark->ending says why */
} rs_trace_outcome;

/* An application that moves much of its data at once, as a hash table does when it grows, can take it from
 * where the survey has not been to where it has. So a pass that finds clearly less than was expected is run
 * again, until one finds no less than the one before it. A collection meanwhile may show that the expectation
 * of a count was mostly garbage: the plan's most_expected then lowers it.
 *
 * The mark is a concurrent one. epochs holds those of the pass before, and then those in which the figures of
 * each region hold. */
rs_trace_outcome rs_trace(rs_mark *mark, rs_pass pass, uint64_t expected_bytes, uint32_t *epochs,
                          const rs_interlude *interlude);
