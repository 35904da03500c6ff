/* Who touches what, from the samples. Samples in a region whose contents have moved are left out.
 * Counts add up to the samples that were taken, and are shared out by the CPU time that each stands for. */
#pragma once

#include "snapshot/common.h"

/* The samples of one thread, on one CPU, in one region. */
typedef struct rs_touch {
    int32_t tid;
    uint16_t region;
    uint16_t cpu;
    uint32_t samples;
    uint32_t writes;
} rs_touch;

#define RS_HOT_SPOTS 20
#define RS_SHARES 8
#define RS_SHARED_SITES 16
#define RS_SITE_REGIONS 16

/* One thread's, pool's or method's part. Lists of them are largest first, and end at the first 0. */
typedef struct rs_share {
    const char *name;
    uint64_t samples;
} rs_share;

typedef struct rs_users {
    rs_share threads[RS_SHARES];
    rs_share pools[RS_SHARES];
    rs_share methods[RS_SHARES]; /* as compiled: each includes those that were inlined into it */
} rs_users;

/* A field, a class or a region. Fields and classes keep their samples when objects move. */
typedef struct rs_hot_spot {
    const char *class_name;
    const char *field; /* "[]" for the elements of an array, "(header)" for the header and the length */
    uint32_t region;
    uint64_t samples;
    uint64_t writes;
    rs_users users;
} rs_hot_spot;

typedef struct rs_hot_list {
    rs_hot_spot spots[RS_HOT_SPOTS]; /* hottest first */
    uint32_t count;
} rs_hot_list;

typedef enum rs_sharing { RS_SHARING_READ_ONLY, RS_SHARING_FALSE, RS_SHARING_TRUE } rs_sharing;

typedef struct rs_shared_field {
    const char *class_name; /* these two are NULL where they are not known */
    const char *field;
    int64_t element; /* RS_UNKNOWN outside an array's elements */
    uint32_t element_bytes;
    bool is_static;
    uint64_t samples;
    uint64_t writes;
} rs_shared_field;

/* Cache lines of one class that threads on different CPUs were seen to use together, in one way. */
typedef struct rs_shared_site {
    rs_sharing kind;
    const char *class_name; /* NULL if it is not known */
    uint32_t pairs;         /* of samples on one line, close in time */
    uint32_t instant_pairs; /* those taken at the same clock tick */
    uint32_t object_pairs;  /* those that fell in two objects */
    uint32_t lines;
    uint32_t kept_samples; /* the samples on these lines among which pairs were sought */
    uint64_t samples;
    rs_shared_field fields[RS_SHARES]; /* most samples first */
    uint32_t field_count;
    rs_users users;
    uint16_t regions[RS_SITE_REGIONS];
    uint32_t region_count;
} rs_shared_site;

typedef struct rs_access {
    rs_touch *window; /* over the last window=, ordered by tid, then region */
    uint32_t window_count;
    rs_touch *fresh; /* those that arrived since the previous once-a-second pass */
    uint32_t fresh_count;
    uint64_t span_ns;         /* the time that window covers: less than window= after a start or a reset */
    uint64_t samples;         /* all in the window, with or without a heap address */
    uint64_t heap_samples;    /* those with one, whether or not the contents have moved since */
    uint64_t young_samples;   /* those of them that fell in a young region */
    uint64_t *thread_samples; /* in the order of rs_threads.list; read it with rs_thread_samples */
    uint32_t thread_count;
    uint32_t ended_threads; /* that have samples in the window */
    uint64_t ended_samples;

    uint64_t revision;     /* changes with anything here but span_ns and fresh */
    uint32_t requested_hz; /* at present; 0 while there is no sampling */
    bool automatic;
    uint64_t window_ns;
    uint64_t cpu_ns;          /* that the timers counted for the samples in the window */
    uint64_t field_samples;   /* heap samples whose field is known */
    uint64_t method_samples;  /* heap samples whose method is known */
    uint64_t dropped;         /* since the start, because the buffer was full */
    uint32_t thinning;        /* one new sample in so many is kept, and counts for them all */
    uint32_t untimed_threads; /* selected, but the kernel gave them no timer */
    rs_hot_list hot_fields, hot_classes, hot_regions;
    rs_shared_site sites[RS_SHARED_SITES]; /* most samples first */
    uint32_t site_count;
    uint32_t line_bytes; /* of a cache line on this machine */
} rs_access;

/* The samples in the window of the thread at this place in rs_threads.list. */
static inline uint64_t rs_thread_samples(const rs_access *access, uint32_t thread) {
    return thread < access->thread_count ? access->thread_samples[thread] : 0;
}
