/* Parses option strings, and describes the options in force. */
#pragma once

#include "snapshot/common.h"
#include "snapshot/options.h"
#include "text/json.h"

#define RS_OPTIONS_MAX_LENGTH 16384
#define RS_MESSAGE_SIZE 4000

/* An option string, understood: the options that it leads to, and what it asks for once. */
typedef struct rs_request {
    rs_options options;
    bool scan_now, with_holders;
    uint64_t scan_now_pause_ns;
    uint64_t allocations_now_ns;   /* 0 unless it is asked for */
    uint64_t watch_now_ns;         /* likewise */
    char reveal_now[RS_NAME_SIZE]; /* empty unless it is asked for */
    bool sample_now, waste_now;
    bool names_file, names_log; /* the option was given, even if with the value that it had */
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
