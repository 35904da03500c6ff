/* When the next scan or survey that nobody asked for is due. Pure. */
#pragma once

#include "snapshot/options.h"

/* What tells a working JVM from an idle one, and a filling heap from a steady one. */
typedef struct rs_activity {
    uint64_t now_ns;
    uint64_t pauses;
    uint64_t used_bytes;
    uint64_t cpu_ns;     /* of the process */
    uint64_t kept_bytes; /* in use after the last collection; 0 before one */
    uint64_t max_bytes;
} rs_activity;

typedef struct rs_schedule {
    uint64_t next_ns;                 /* under scan=auto */
    bool looked;                      /* a marking has ended */
    bool known;                       /* the last one gave figures */
    bool steady;                      /* nothing happened in the heap while it ran */
    rs_activity began, last;          /* when it began, and when it ended */
    unsigned failures, scan_failures; /* of surveys and of scans, in a row */

    uint64_t lowest_kept_bytes;  /* since the last one began that was urgent or has counted */
    uint64_t live_bytes;         /* that the last one with figures found */
    uint64_t live_kept_bytes;    /* kept_bytes when it had found them */
    uint64_t live_ns;            /* when that was */
    uint64_t highest_live_bytes; /* of late */
    double live_bytes_per_ns;    /* at which they rose to a new height from the one before; else 0 */
    uint64_t highest_kept_bytes; /* at which one has begun of late */
    bool rose_again;             /* since the last marking in its turn, one was urgent below that height */
    uint64_t wanted_ns;          /* since when the heap has been fuller than the figures say; else 0 */
    bool awaited;                /* an urgent count has begun since the last figures */
    uint64_t next_urgent_ns, next_holders_ns;
    bool owing;     /* the last survey had to do without holders, or gave none */
    bool uncounted; /* it did not even count the live bytes */
    /* The CPU time of urgent surveys, less what has been earned back by last.now_ns. */
    double urgent_spent_ns;
    uint64_t survey_cpu_ns; /* of the last one that was not brief */
} rs_schedule;

rs_schedule rs_schedule_start(uint64_t now_ns);

/* At each refresh; it needs no cpu_ns. Whether the heap has filled so that a survey is due out of turn. */
bool rs_schedule_urgent(rs_schedule *schedule, const rs_options *options, const rs_activity *now);
bool rs_schedule_due(const rs_schedule *schedule, const rs_options *options, const rs_activity *now);

/* Whether the heap has filled a while ago, and there are no figures of that yet. */
bool rs_schedule_late(const rs_schedule *schedule, uint64_t now_ns);

/* Whether an urgent survey has to be brief, and leave the holders to a later one. A brief one is also
 * the harder to overtake. */
bool rs_schedule_brief(const rs_schedule *schedule, const rs_activity *now);

/* The live bytes that a survey would find if they had kept their share of what collections leave. */
uint64_t rs_schedule_expected(const rs_schedule *schedule, const rs_activity *now);

/* As any marking or recount begins, and when it has counted the live bytes. */
void rs_schedule_began(rs_schedule *schedule, const rs_activity *now, bool urgent);
void rs_schedule_counted(rs_schedule *schedule, const rs_activity *now, uint64_t live_bytes);

/* After a recount that gave no figures. */
void rs_schedule_missed(rs_schedule *schedule);

/* After a survey's first pass or a recount, whole or not. */
void rs_schedule_pay_count(rs_schedule *schedule, uint64_t cpu_ns);

/* After a scan that took this long, finished or not. */
void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns, bool finished);

typedef struct rs_survey_cost {
    uint64_t cpu_ns, wall_ns;
    uint64_t holders_cpu_ns; /* the part that measuring them took */
    double cpus;             /* that the JVM may use */
    bool urgent, brief;
    bool finished;
    bool uncounted;
} rs_survey_cost;

void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, const rs_survey_cost *cost);
