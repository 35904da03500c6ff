/* The options in force, as the stages read them. core/options.h parses them. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define RS_PATTERN_SIZE 1024

typedef enum rs_scan_mode { RS_SCAN_AUTO, RS_SCAN_PERIODIC, RS_SCAN_OFF } rs_scan_mode;
typedef enum rs_mirror_mode { RS_MIRROR_ON, RS_MIRROR_SHENANDOAH, RS_MIRROR_OFF } rs_mirror_mode;
enum { RS_SAMPLE_AUTO = -1 };
enum { RS_PAUSE_AUTO = -1, RS_PAUSE_LAST_RESORT = -2 };
enum { RS_APPLY_MEMORY = 1, RS_APPLY_THREADS = 2 };

typedef struct rs_options {
    char threads[RS_PATTERN_SIZE]; /* a name pattern; empty for threads=none */
    uint64_t interval_ns;
    rs_scan_mode scan;
    uint64_t scan_period_ns;
    int64_t pause_ns;  /* or RS_PAUSE_AUTO, or RS_PAUSE_LAST_RESORT */
    uint32_t workers;  /* most scan workers; 0 for as many as the CPU quota allows */
    int64_t sample_hz; /* 0 for off, or RS_SAMPLE_AUTO */
    uint64_t window_ns;
    bool pins;
    bool allocations;
    char natives[RS_PATTERN_SIZE];     /* a name pattern; empty for none */
    char application[RS_PATTERN_SIZE]; /* "auto" or a name pattern; empty for none */
    char policy[16];                   /* "auto" or a policy's name, in lower case */
    unsigned apply;
    rs_mirror_mode mirror;
    char file[PATH_MAX];     /* empty for none */
    char topology[PATH_MAX]; /* empty for the machine's */
    char log[PATH_MAX];      /* "stderr", "off" or a path */
} rs_options;
