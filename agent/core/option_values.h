/* The kinds of value that options have. options.c says which option has which. */
#pragma once

#include "core/options.h"
#include "text/quantity.h"

/* Words that stand for a value; a list ends with a NULL name. A value is shown by its first word. */
typedef struct rs_word {
    const char *name;
    int64_t value;
} rs_word;

typedef struct rs_option rs_option;

typedef struct rs_option_type {
    /* Returns NULL, or what is wrong; that is empty if the option's forms say it all. */
    const char *(*parse)(const rs_option *option, const char *value, rs_request *request);
    /* Returns the value's text, for which it may use the buffer. NULL for actions, which have no value. */
    const char *(*show)(const rs_option *option, const rs_request *request, char buffer[32]);
} rs_option_type;

struct rs_option {
    const char *key;
    const char *initial;
    const char *forms; /* NULL if it takes no value */
    const char *meaning;
    const rs_option_type *type;
    size_t offset, size; /* of its field in rs_request */
    const rs_word *words;
    const rs_unit *units;
    uint64_t least, most;
};

extern const rs_option_type rs_number_option;    /* one of the words, or a quantity in the units */
extern const rs_option_type rs_duration_request; /* the same, but no part of the options in force */
extern const rs_option_type rs_text_request;
extern const rs_option_type rs_scan_option;
extern const rs_option_type rs_scan_now_option;
extern const rs_option_type rs_holders_now_option;
extern const rs_option_type rs_pattern_option;
extern const rs_option_type rs_policy_option;
extern const rs_option_type rs_file_option;
extern const rs_option_type rs_topology_option;
extern const rs_option_type rs_log_option;
extern const rs_option_type rs_action_option;
