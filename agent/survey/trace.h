/* One pass of a survey: it traces, repairs what the collector has undone meanwhile, and goes on until the
 * marks are whole or it is clear that they will not be. */
#pragma once

#include "mark/mark.h"

typedef enum rs_trace_outcome {
    RS_TRACE_WHOLE,
    RS_TRACE_OVERTAKEN, /* by the collector, or by the consumer of a long queue */
    RS_TRACE_ENDED      /* mark->ending says why */
} rs_trace_outcome;

/* The mark is a concurrent one. epochs holds those of the pass before, and then those in which the figures of
 * each region hold. */
rs_trace_outcome rs_trace(rs_mark *mark, rs_pass pass, uint32_t *epochs);
