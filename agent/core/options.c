#include "core/options.h"

#include "core/option_values.h"
#include "os/clock.h"
#include "snapshot/common.h"
#include "text/ascii.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define HOUR (3600 * RS_SECOND)
#define BLANKS " \t\r\n"
#define IN(member) .offset = offsetof(rs_request, member), .size = sizeof(((rs_request *)0)->member)
#define WORDS(...) .words = ((const rs_word[]){__VA_ARGS__, {NULL, 0}})
#define RANGE(unit_list, from, to) .units = (unit_list), .least = (from), .most = (to)

static const rs_option TABLE[] = {
    {"threads", "*", "globs joined by +, with ! to exclude (1023 bytes at most), or none",
     "the Java names of the threads to sample", &rs_pattern_option, IN(options.threads)},
    {"interval", "100ms", "a duration from 1ms to 1h",
     "how often the regions are read, besides once a second", &rs_number_option, IN(options.interval_ns),
     RANGE(rs_duration_units, RS_MS, HOUR)},
    {"scan", "auto", "auto, off, or a period from 1ms to 24h", "when the heap is scanned unasked",
     &rs_scan_option, IN(options.scan_period_ns), RANGE(rs_duration_units, RS_MS, 24 * HOUR)},
    {"pause", "last-resort", "last-resort, auto, or a duration from 0 to 1h",
     "the longest pause of a scan that nobody asked for", &rs_number_option, IN(options.pause_ns),
     WORDS({"last-resort", RS_PAUSE_LAST_RESORT}, {"auto", RS_PAUSE_AUTO}),
     RANGE(rs_duration_units, 0, HOUR)},
    {"workers", "auto", "auto, or a number from 1 to 256", "the most threads that a scan or a survey uses",
     &rs_number_option, IN(options.workers), WORDS({"auto", 0}), RANGE(rs_count_units, 1, 256)},
    {"sample", "auto", "auto, off, or a rate from 1hz to 10khz",
     "samples per CPU second of a selected thread", &rs_number_option, IN(options.sample_hz),
     WORDS({"auto", RS_SAMPLE_AUTO}, {"off", 0}), RANGE(rs_rate_units, 0, 10000)},
    {"window", "60s", "a duration from 1s to 1h", "how far back samples count", &rs_number_option,
     IN(options.window_ns), RANGE(rs_duration_units, RS_SECOND, HOUR)},
    {"pins", "on", "on or off", "follow JNI critical sections", &rs_number_option, IN(options.pins),
     WORDS({"on", 1}, {"off", 0}, {"true", 1}, {"false", 0})},
    {"natives", "none", "globs joined by +, with ! to exclude (1023 bytes at most), or none",
     "the native methods to time, as package.Class.method", &rs_pattern_option, IN(options.natives)},
    {"allocations", "off", "on or off", "sample where the selected threads allocate", &rs_number_option,
     IN(options.allocations), WORDS({"on", 1}, {"off", 0}, {"true", 1}, {"false", 0})},
    {"application", "auto", "auto, globs joined by +, with ! to exclude (1023 bytes at most), or none",
     "the classes that are the user's own, as package.Class", &rs_pattern_option, IN(options.application)},
    {"policy", "auto", "auto, interleave, local, hottest, dominate, overload or crowd",
     "how regions are assigned to NUMA nodes", &rs_policy_option, IN(options.policy)},
    {"apply", "off", "off, memory, threads or all", "carry the placement advice out", &rs_number_option,
     IN(options.apply),
     WORDS({"off", 0}, {"memory", RS_APPLY_MEMORY}, {"threads", RS_APPLY_THREADS},
           {"all", RS_APPLY_MEMORY | RS_APPLY_THREADS})},
    {"mirror", "on", "on, shenandoah or off", "also publish in the JVM's own hsperfdata", &rs_number_option,
     IN(options.mirror),
     WORDS({"on", RS_MIRROR_ON}, {"shenandoah", RS_MIRROR_SHENANDOAH}, {"off", RS_MIRROR_OFF})},
    {"file", "none", "a path, where %p is the pid and %t the time, or none",
     "keep a copy of the counters, after exit too", &rs_file_option, IN(options.file)},
    {"topology", "none", "the path of a sysfs tree, or none", "plan for another machine; rules out apply",
     &rs_topology_option, IN(options.topology)},
    {"log", "stderr", "stderr, off, or a path", "where the agent's messages go", &rs_log_option,
     IN(options.log)},
    {"scan-now", NULL, "the longest pause allowed, from 0 to 24h", "scan a running JVM once, exactly",
     &rs_scan_now_option, IN(scan_now_pause_ns), RANGE(rs_duration_units, 0, 24 * HOUR)},
    {"holders-now", NULL, "the longest pause allowed, from 0 to 24h", "the same, and measure the holders",
     &rs_holders_now_option, IN(scan_now_pause_ns), RANGE(rs_duration_units, 0, 24 * HOUR)},
    {"watch-now", NULL, "a duration from 100ms to 1h", "survey more often for that long, for a quick verdict",
     &rs_duration_request, IN(watch_now_ns), RANGE(rs_duration_units, 100 * RS_MS, HOUR)},
    {"allocations-now", NULL, "a duration from 100ms to 1h", "sample allocations afresh for that long",
     &rs_duration_request, IN(allocations_now_ns), RANGE(rs_duration_units, 100 * RS_MS, HOUR)},
    {"waste-now", NULL, NULL, "measure what could be saved, by a survey", &rs_action_option, IN(waste_now)},
    {"reveal-now", NULL, "the name of a holder",
     "hand its largest instances' strings to 'regionscope holders --reveal'", &rs_text_request,
     IN(reveal_now)},
    {"sample-now", NULL, NULL, "under sample=auto, sample at the full rate for a while", &rs_action_option,
     IN(sample_now)},
    {"help", NULL, NULL, "show this text", &rs_action_option, IN(help)},
    {"stop", NULL, NULL, "stop the agent and remove its live files", &rs_action_option, IN(stop)},
};

__attribute__((format(printf, 2, 3))) static void say(rs_request *request, const char *format, ...) {
    size_t length = strlen(request->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(request->message + length, sizeof request->message - length, format, arguments);
    va_end(arguments);
}

static void quote(rs_request *request, const char *text) {
    enum { MOST = 80 };
    say(request, "%.*s%s", MOST, text, strlen(text) > MOST ? "..." : "");
}

/* A complaint repeats the user's text, and must stay one line. */
static bool refuse(rs_request *request) {
    for (char *letter = request->message; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return false;
}

static void write_help(rs_request *request) {
    say(request, "options are key=value, joined by commas:");
    for (const rs_option *option = TABLE; option < TABLE + RS_COUNT(TABLE); option++) {
        say(request, "\n  %-15s %s", option->key, option->meaning);
        if (option->forms)
            say(request, "\n                  %s", option->forms);
        if (option->initial)
            say(request, "; default %s", option->initial);
    }
    say(request, "\nA duration has a unit: 500us, 100ms, 1.5s, 5m, 1h."
                 "\nIn a value, write a comma as \\, and put =, spaces and accents as they are."
                 "\nIn a glob, a backslash also quotes the next *, ?, + or !."
                 "\njcmd needs inner quotes: jcmd PID JVMTI.agent_load LIBRARY '\"key=value\"'");
}

/* Copies up to the next plain comma, without the blanks at either end, and returns what follows it.
 * Only "\," is undone here: other backslashes are for the patterns. */
static const char *next_item(const char *text, char *item) {
    char *end = item;
    for (text += strspn(text, BLANKS); *text && *text != ','; text++) {
        bool quoted = text[0] == '\\' && text[1];
        if (quoted && *++text != ',')
            *item++ = '\\';
        *item++ = *text;
        if (quoted || !strchr(BLANKS, *text))
            end = item;
    }
    *end = '\0';
    return *text ? text + 1 : text;
}

static const rs_option *find_option(const char *key, rs_request *request) {
    for (size_t i = 0; i < RS_COUNT(TABLE); i++)
        if (rs_same_word(key, TABLE[i].key))
            return &TABLE[i];
    say(request, "unknown option '");
    quote(request, key);
    say(request, "'; the options are");
    for (size_t i = 0; i < RS_COUNT(TABLE); i++)
        say(request, "%s %s", i ? "," : "", TABLE[i].key);
    say(request, " (write a comma in a value as \\,)");
    return NULL;
}

static bool parse_item(char *item, rs_request *request) {
    size_t key_length = strcspn(item, "=");
    const char *value = item[key_length] ? item + key_length + 1 : NULL;
    while (key_length && strchr(BLANKS, item[key_length - 1]))
        key_length--;
    item[key_length] = '\0';
    const rs_option *option = find_option(item, request);
    if (!option)
        return false;
    if (!option->forms && value) {
        say(request, "option %s takes no value", option->key);
        return false;
    }
    const char *hint = value ? "" : " (jcmd needs inner quotes: '\"key=value\"')";
    value = value ? value + strspn(value, BLANKS) : "";
    if (option->forms && !*value) {
        say(request, "option %s needs a value: %s%s", option->key, option->forms, hint);
        return false;
    }
    const char *problem = option->type->parse(option, value, request);
    if (problem) {
        say(request, "bad option %s=", option->key);
        quote(request, value);
        say(request, ": %s%sexpected %s", problem, *problem ? "; " : "", option->forms);
    }
    return !problem;
}

void rs_options_default(rs_options *options) {
    rs_request request = {0};
    for (const rs_option *option = TABLE; option < TABLE + RS_COUNT(TABLE); option++)
        if (option->initial)
            (void)option->type->parse(option, option->initial, &request);
    *options = request.options;
}

bool rs_options_parse(const rs_options *current, const char *text, rs_request *request) {
    *request = (rs_request){.options = *current};
    char item[RS_OPTIONS_MAX_LENGTH + 1];
    if (strnlen(text, sizeof item) == sizeof item) {
        say(request, "the options are longer than %d bytes", RS_OPTIONS_MAX_LENGTH);
        return false;
    }
    while (*text) {
        text = next_item(text, item);
        if (item[0] && !parse_item(item, request))
            return refuse(request);
    }
    if (request->options.apply && request->options.topology[0]) {
        say(request, "option topology plans for another machine, which rules out apply; "
                     "give apply=off or topology=none");
        return false;
    }
    if (request->help)
        write_help(request);
    return true;
}

void rs_options_describe(rs_json *json, const char *key, const rs_options *options) {
    const rs_request request = {.options = *options};
    char buffer[32];
    rs_json_object(json, key);
    for (const rs_option *option = TABLE; option < TABLE + RS_COUNT(TABLE); option++)
        if (option->type->show)
            rs_json_string(json, option->key, option->type->show(option, &request, buffer));
    rs_json_end_object(json);
}
