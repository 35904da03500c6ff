/* What to run that nobody asked for, and why. Pure.
 *
 * There are two jobs: counting the live bytes, and measuring the holders, which counts them too and costs
 * more. A job runs in its turn at a fixed share of the CPUs. Out of turn it runs on two allowances: its own,
 * which bounds a burst, and a reserve that both share, which bounds the sum. */
#pragma once

#include "snapshot/collections.h"
#include "snapshot/options.h"

/* What the schedule knows of the JVM at one moment. */
typedef struct rs_activity {
    uint64_t now_ns;
    double cpus;     /* that the JVM may use */
    uint64_t cpu_ns; /* that the application has used; 0 where it was not read */
    uint64_t pauses;
    uint64_t used_bytes;
    uint64_t kept_bytes; /* in use after the last collection; 0 before one */
    uint64_t max_bytes, tenured_bytes;
    rs_live_bound after_full;
    rs_lost_time lost;         /* of late */
    bool wants_holders;        /* memory outside the heap has risen since they were measured */
    bool watched;              /* somebody is waiting for a verdict */
    uint64_t settled_until_ns; /* the verdict needs newer figures from then on; 0 if it has not said */
    uint64_t scan_pause_ns;    /* that a scan with holders is expected to take */
    uint64_t spare_bytes;      /* in the machine and the container */
    uint64_t needs_bytes[2];   /* that should be to spare, by job */
} rs_activity;

typedef enum rs_job { RS_JOB_COUNT, RS_JOB_HOLDERS, RS_JOB_LAST_RESORT, RS_JOB_NONE } rs_job;

typedef enum rs_need {
    RS_NEED_NONE,
    RS_NEED_SOON,    /* the figures are probably out of date */
    RS_NEED_IN_TURN, /* or at the period of scan= */
    RS_NEED_URGENT   /* there are none, the heap has filled, or somebody is waiting */
} rs_need;

/* CPU time, as a token bucket. It is full while its debt is 0. */
typedef struct rs_allowance {
    double debt_ns;
    uint64_t at_ns;
} rs_allowance;

typedef struct rs_job_record {
    rs_allowance allowance;
    uint64_t cpu_ns;       /* of the last one that finished */
    const char *failure;   /* of the last one, or NULL */
    unsigned failures;     /* in a row */
    uint64_t lacked_bytes; /* it ran out of memory with so much to spare; else 0 */
    rs_activity at;        /* when it last had figures; zeroed before that */
    uint64_t live_bytes;   /* that it found then */
} rs_job_record;

typedef struct rs_schedule {
    rs_job_record jobs[2];
    rs_allowance reserve;
    uint64_t first_ns, turn_ns; /* the earliest of all, and the next turn */
    rs_job job;                 /* the last one; RS_JOB_NONE for a scan that was asked for */
    rs_activity began;          /* when it began */
    uint64_t ended_ns;
    uint64_t last_resort_ns;       /* the earliest for the next */
    unsigned last_resort_failures; /* tries since the last long wait, none of which paused the JVM */
    uint64_t missed_bytes;         /* by the last count, going by a full collection while it ran */
    /* A heap that goes up and down is marked out of turn only above these, the highest of this turn. */
    uint64_t highest_kept_bytes, highest_live_bytes;
    double rise_bytes_per_ns; /* of the live bytes, if the last count was the highest; negative if unknown */
    unsigned rises;           /* counts in a row that were the highest */
} rs_schedule;

enum { RS_REASON_BYTES = 256 };

typedef struct rs_decision {
    rs_job job;
    rs_need need;
    bool pressing;                /* it does not yield to the application */
    bool short_of_memory;         /* even to count */
    uint64_t pause_limit_ns;      /* of the last resort */
    uint64_t due_ns;              /* the next figures come by then, unless the JVM is idle; 0 for never */
    char reason[RS_REASON_BYTES]; /* why figures or holders are missing or late; else empty */
} rs_decision;

rs_schedule rs_schedule_start(uint64_t now_ns);

/* What is due now. While a survey is running that is only what should take its place. */
rs_decision rs_schedule_decide(const rs_schedule *schedule, const rs_options *options, const rs_activity *now,
                               bool surveying);

/* The live bytes that a survey should find: what a full collection has just left, or else those of the last
 * one, with their share of what collections leave in addition. */
uint64_t rs_schedule_expected(const rs_schedule *schedule, const rs_activity *now);

/* As any marking begins. */
void rs_schedule_began(rs_schedule *schedule, const rs_activity *now, rs_job job, rs_need need);

/* When it has the figures of a job. */
void rs_schedule_found(rs_schedule *schedule, const rs_activity *now, rs_job job, uint64_t live_bytes);

typedef struct rs_survey_cost {
    rs_job job;
    rs_need need;
    uint64_t cpu_ns;
    const char *failure; /* a literal, or NULL */
    bool counted;        /* even so */
    bool out_of_room;
} rs_survey_cost;

void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, const rs_survey_cost *cost);

/* After a scan that nobody asked for took this long; 0 for one that somebody did. */
void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns);

/* After a try at the last resort, which may have given up before it paused the JVM. */
void rs_schedule_tried_last_resort(rs_schedule *schedule, const rs_activity *now, bool paused);

/* Whether the survey under way should give its holders up for a new count. In a heap that changes fast they
 * can take many times as long, and the verdict cannot tell of a rise until it has been counted a few times.
 */
bool rs_schedule_is_outrun(const rs_schedule *schedule, const rs_activity *now);

typedef struct rs_survey_progress {
    uint64_t wall_ns, cpu_ns;
    uint64_t stopped_ns; /* the JVM, by the collector */
    bool paced;          /* by a CPU quota */
} rs_survey_progress;

/* Whether a survey had better give up. */
bool rs_is_starved(const rs_survey_progress *survey);
