#include "core/option_values.h"

#include "advice/policy.h"
#include "os/topology.h"
#include "text/ascii.h"
#include "text/pattern.h"

#include <string.h>

static const char *const WRONG_FORM = "";

static char *field(const rs_option *option, rs_request *request) {
    return (char *)request + option->offset;
}

/* Fields are 1, 4 or 8 bytes wide, and little-endian: the low bytes of an int64_t fit them all. */
static const char *parse_number(const rs_option *option, const char *value, rs_request *request) {
    const rs_word *word = option->words;
    while (word && word->name && !rs_same_word(value, word->name))
        word++;
    uint64_t number = 0;
    if (word && word->name)
        number = (uint64_t)word->value;
    else if (!option->units || !rs_quantity_parse(value, option->units, &number))
        return WRONG_FORM;
    else if (number < option->least || number > option->most)
        return "out of range";
    memcpy(field(option, request), &number, option->size);
    return NULL;
}

static const char *show_number(const rs_option *option, const rs_request *request, char buffer[32]) {
    int64_t number = 0;
    memcpy(&number, (const char *)request + option->offset, option->size);
    for (const rs_word *word = option->words; word && word->name; word++)
        if (word->value == number)
            return word->name;
    rs_quantity_format(buffer, 32, option->units, (uint64_t)number);
    return buffer;
}

static const char *parse_scan(const rs_option *option, const char *value, rs_request *request) {
    rs_options *options = &request->options;
    options->scan = rs_same_word(value, "auto")  ? RS_SCAN_AUTO
                    : rs_same_word(value, "off") ? RS_SCAN_OFF
                                                 : RS_SCAN_PERIODIC;
    options->scan_period_ns = 0;
    return options->scan == RS_SCAN_PERIODIC ? parse_number(option, value, request) : NULL;
}

static const char *show_scan(const rs_option *option, const rs_request *request, char buffer[32]) {
    if (request->options.scan == RS_SCAN_PERIODIC)
        return show_number(option, request, buffer);
    return request->options.scan == RS_SCAN_AUTO ? "auto" : "off";
}

static const char *parse_scan_now(const rs_option *option, const char *value, rs_request *request) {
    request->scan_now = true;
    return parse_number(option, value, request);
}

static const char *parse_holders_now(const rs_option *option, const char *value, rs_request *request) {
    request->with_holders = true;
    return parse_scan_now(option, value, request);
}

static const char *store_text(const rs_option *option, const char *value, rs_request *request) {
    if (strlen(value) >= option->size)
        return "too long";
    memcpy(field(option, request), value, strlen(value) + 1);
    return NULL;
}

static const char *show_text(const rs_option *option, const rs_request *request, char buffer[32]) {
    (void)buffer;
    const char *text = (const char *)request + option->offset;
    return text[0] ? text : "none";
}

static const char *parse_pattern(const rs_option *option, const char *value, rs_request *request) {
    if (rs_same_word(value, "none"))
        return store_text(option, "", request);
    const char *problem = store_text(option, value, request);
    return problem ? problem : rs_pattern_check(value);
}

static const char *parse_policy(const rs_option *option, const char *value, rs_request *request) {
    if (store_text(option, value, request))
        return WRONG_FORM;
    char *name = field(option, request);
    for (char *letter = name; *letter; letter++)
        *letter = rs_ascii_lower(*letter);
    return rs_same_word(name, "auto") || rs_policy_exists(name) ? NULL : WRONG_FORM;
}

static const char *parse_path(const rs_option *option, const char *value, rs_request *request) {
    return store_text(option, rs_same_word(value, "none") || rs_same_word(value, "off") ? "" : value,
                      request);
}

static const char *parse_file(const rs_option *option, const char *value, rs_request *request) {
    for (const char *sign = strchr(value, '%'); sign; sign = strchr(sign + 2, '%'))
        if (!sign[1] || !strchr("pt%", sign[1]))
            return "a % must be followed by p, t or %";
    request->names_file = true;
    return parse_path(option, value, request);
}

static const char *parse_topology(const rs_option *option, const char *value, rs_request *request) {
    const char *problem = parse_path(option, value, request);
    const char *path = field(option, request);
    static char cause[512];
    if (!problem && path[0] && !rs_topology_check(path, cause, sizeof cause))
        return cause;
    return problem;
}

static const char *parse_log(const rs_option *option, const char *value, rs_request *request) {
    request->names_log = true;
    if (rs_same_word(value, "off") || rs_same_word(value, "none"))
        return store_text(option, "off", request);
    if (rs_same_word(value, "stdout"))
        return "the agent never writes to stdout";
    return store_text(option, rs_same_word(value, "stderr") ? "stderr" : value, request);
}

static const char *parse_action(const rs_option *option, const char *value, rs_request *request) {
    (void)value;
    *(bool *)field(option, request) = true;
    return NULL;
}

const rs_option_type rs_number_option = {parse_number, show_number};
const rs_option_type rs_duration_request = {parse_number, NULL};
const rs_option_type rs_text_request = {store_text, NULL};
const rs_option_type rs_scan_option = {parse_scan, show_scan};
const rs_option_type rs_scan_now_option = {parse_scan_now, NULL};
const rs_option_type rs_holders_now_option = {parse_holders_now, NULL};
const rs_option_type rs_pattern_option = {parse_pattern, show_text};
const rs_option_type rs_policy_option = {parse_policy, show_text};
const rs_option_type rs_file_option = {parse_file, show_text};
const rs_option_type rs_topology_option = {parse_topology, show_text};
const rs_option_type rs_log_option = {parse_log, show_text};
const rs_option_type rs_action_option = {parse_action, NULL};
