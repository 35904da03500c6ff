/* The findings. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_FINDINGS 32
#define RS_FINDING_REGIONS 64

typedef enum rs_confidence { RS_CONFIDENCE_LOW, RS_CONFIDENCE_MEDIUM, RS_CONFIDENCE_HIGH } rs_confidence;

typedef enum rs_severity {
    RS_SEVERITY_INFO,
    RS_SEVERITY_WARNING,
    RS_SEVERITY_CRITICAL /* a failure is coming, or has come */
} rs_severity;

typedef struct rs_finding {
    const char *kind; /* a literal: "false-sharing" */
    uint64_t key;     /* the same from pass to pass for the same finding of this kind */
    double effect;    /* for ranking: the share of the JVM's time or heap at stake, 0 to 1 */
    rs_severity severity;
    rs_confidence confidence;
    uint64_t wait_ns; /* it is listed only once it has been found for this long */
    char summary[768];
    char action[768];
    char evidence[4096]; /* a whole JSON object */
    uint16_t regions[RS_FINDING_REGIONS];
    uint32_t region_count;
} rs_finding;

typedef struct rs_findings {
    rs_finding list[RS_MAX_FINDINGS];
    uint32_t count;
} rs_findings;

typedef struct rs_advice {
    rs_findings findings; /* by severity, then by effect */
} rs_advice;
