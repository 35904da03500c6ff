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

/* What is no trouble, and still rules out an all-clear. The later is the graver. */
typedef enum rs_doubt {
    RS_NO_DOUBT,
    RS_DOUBT_UNKNOWN, /* the figures of some memory are too few, or stale */
    RS_DOUBT_RISING   /* some memory rises, not yet for long enough to call it a leak */
} rs_doubt;

typedef struct rs_finding {
    const char *kind; /* a literal: "false-sharing" */
    uint64_t key;     /* the same from pass to pass for the same finding of this kind */
    double effect;    /* for ranking: the share of the JVM's time or heap at stake, 0 to 1 */
    rs_severity severity;
    rs_confidence confidence;
    uint64_t wait_ns;          /* it is listed only once it has been found for this long */
    rs_doubt doubt;            /* with one, it is not listed, and only the verdict can show it */
    char holder[RS_NAME_SIZE]; /* the field to change; empty if it names none */
    char summary[768];         /* its first sentence stands alone, as the verdict */
    char action[768];
    char live_step[512];    /* the part of the action that needs the running JVM; empty if none does */
    const char *later_step; /* a literal: what stands for that part once the JVM is gone */
    char evidence[4096];    /* a whole JSON object */
    uint16_t regions[RS_FINDING_REGIONS];
    uint32_t region_count;
} rs_finding;

typedef struct rs_findings {
    rs_finding list[RS_MAX_FINDINGS];
    uint32_t count;
} rs_findings;

typedef struct rs_advice {
    rs_findings findings; /* by severity, then by effect */
    rs_finding doubt;     /* the gravest, and of those the one with most effect; see its own doubt */
    rs_finding failure;   /* why there was an OutOfMemoryError, as known at its time */
    int64_t failure_ms;   /* that error's timestamp */
    /* Until when the heap's figures will settle the verdict; or since when they have not. Monotonic. */
    uint64_t settled_until_ns;
} rs_advice;
