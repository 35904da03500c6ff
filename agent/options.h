/* The agent's options. */
#pragma once

#include "text/json.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define RS_PATTERN_SIZE 1024

typedef enum rs_scan_mode { RS_SCAN_AUTO, RS_SCAN_PERIODIC, RS_SCAN_OFF } rs_scan_mode;
typedef enum rs_mirror_mode { RS_MIRROR_ON, RS_MIRROR_SHENANDOAH, RS_MIRROR_OFF } rs_mirror_mode;
enum { RS_APPLY_MEMORY = 1, RS_APPLY_THREADS = 2 };

typedef struct rs_options {
    char threads[RS_PATTERN_SIZE]; /* a name pattern; empty for threads=none */
    uint64_t interval_ns;
    rs_scan_mode scan;
    uint64_t scan_period_ns;
    int64_t pause_ns;   /* -1 for the collector's default */
    uint32_t workers;   /* most scan workers; 0 for as many as the CPU quota allows */
    uint32_t sample_hz; /* 0 for off */
    uint64_t window_ns;
    bool pins;
    char natives[RS_PATTERN_SIZE]; /* a name pattern; empty for none */
    char policy[16];               /* "auto" or a policy's name, in lower case */
    unsigned apply;
    rs_mirror_mode mirror;
    char file[PATH_MAX];     /* empty for none */
    char topology[PATH_MAX]; /* empty for the machine's */
    char log[PATH_MAX];      /* "stderr", "off" or a path */
} rs_options;

#define RS_OPTIONS_MAX_LENGTH 16384
#define RS_MESSAGE_SIZE 4000

/* An option string, understood: the options that it leads to, and what it asks for once. */
typedef struct rs_request {
    rs_options options;
    bool scan_now;
    uint64_t scan_now_pause_ns;
    bool names_file; /* file= was given, even if with the value that it had */
    bool help;
    bool stop;
    char message[RS_MESSAGE_SIZE]; /* what is wrong, or the help if that was asked for; else empty */
} rs_request;

void rs_options_default(rs_options *options);

/* Fills the request with the current options, changed in the keys that the text names. False if the text is
 * bad: then only the request's message is of use. One thread at a time. */
bool rs_options_parse(const rs_options *current, const char *text, rs_request *request);

/* Writes an object with every option's value as text. */
void rs_options_describe(rs_json *json, const char *key, const rs_options *options);
