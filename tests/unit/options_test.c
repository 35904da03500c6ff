#include "core/options.h"
#include "os/clock.h"
#include "snapshot/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static rs_request request;

static bool parse(const char *text) {
    rs_options defaults;
    rs_options_default(&defaults);
    return rs_options_parse(&defaults, text, &request);
}

static const rs_options *accepted(const char *text) {
    if (!parse(text))
        fail_msg("'%s' was refused: %s", text, request.message);
    return &request.options;
}

static const char *described(const char *text) {
    static char buffer[4096];
    rs_json json = rs_json_into(buffer, sizeof buffer);
    rs_options_describe(&json, NULL, accepted(text));
    return buffer;
}

static void the_defaults_are_the_documented_ones(void **state) {
    (void)state;
    assert_string_equal(
        described(""),
        "{\"threads\":\"*\",\"interval\":\"100ms\",\"scan\":\"auto\",\"pause\":\"last-resort\","
        "\"workers\":\"auto\",\"sample\":\"auto\",\"window\":\"60s\",\"pins\":\"on\","
        "\"natives\":\"none\",\"allocations\":\"off\",\"application\":\"auto\",\"policy\":\"auto\",\"apply\":"
        "\"off\","
        "\"mirror\":\"on\","
        "\"file\":\"none\",\"topology\":\"none\",\"log\":\"stderr\"}");
    assert_int_equal(request.options.pause_ns, RS_PAUSE_LAST_RESORT);
    assert_false(request.scan_now || request.stop || request.help || request.names_file);
}

static void values_are_taken_as_people_type_them(void **state) {
    (void)state;
    const char *seconds[] = {"1s", "1000ms", "1 S", " 1.0s ", "1000000us", "1sec", "001s"};
    for (size_t i = 0; i < RS_COUNT(seconds); i++) {
        char text[64];
        (void)snprintf(text, sizeof text, " Interval =%s,,", seconds[i]);
        assert_int_equal(accepted(text)->interval_ns, RS_SECOND);
    }
    assert_int_equal(accepted("window=1.5m")->window_ns, 90 * RS_SECOND);
    assert_int_equal(accepted("pause=.5ms")->pause_ns, 500000);
    assert_int_equal(accepted("pause=0")->pause_ns, 0);
    assert_int_equal(accepted("sample=1kHz")->sample_hz, 1000);
    assert_int_equal(accepted("sample=100")->sample_hz, 100);
    assert_int_equal(accepted("sample=OFF")->sample_hz, 0);
    assert_int_equal(accepted("apply=All")->apply, RS_APPLY_MEMORY | RS_APPLY_THREADS);
    assert_int_equal(accepted("mirror=Shenandoah")->mirror, RS_MIRROR_SHENANDOAH);
    assert_false(accepted("pins=false")->pins);
    assert_string_equal(accepted("policy=HOTTEST")->policy, "hottest");
    assert_string_equal(accepted("threads=None")->threads, "");
    assert_int_equal(accepted("scan=30s")->scan, RS_SCAN_PERIODIC);
    assert_int_equal(request.options.scan_period_ns, 30 * RS_SECOND);
    assert_non_null(strstr(described("scan=1500ms,pause=0,workers=3"),
                           "\"scan\":\"1500ms\",\"pause\":\"0\",\"workers\":\"3\""));
}

static void a_value_can_hold_any_character(void **state) {
    (void)state;
    assert_string_equal(accepted("file=/a\\,b=c d/é,pins=off")->file, "/a,b=c d/é");
    assert_false(request.options.pins);
    assert_string_equal(accepted("threads=a\\+b\\,c\\ ")->threads, "a\\+b,c\\ ");
    assert_string_equal(accepted("threads=a\\\\,pins=off")->threads, "a\\\\");
    assert_false(request.options.pins);
}

static void only_the_named_keys_change(void **state) {
    (void)state;
    rs_options earlier = *accepted("threads=a,window=5s,interval=1s,interval=2s,scan-now=1s,stop");
    assert_true(request.scan_now && request.stop);
    assert_int_equal(request.scan_now_pause_ns, RS_SECOND);
    assert_true(rs_options_parse(&earlier, "window=9s", &request));
    assert_string_equal(request.options.threads, "a");
    assert_int_equal(request.options.interval_ns, 2 * RS_SECOND);
    assert_int_equal(request.options.window_ns, 9 * RS_SECOND);
    assert_false(request.scan_now || request.stop);
}

static void a_bad_option_is_named_with_its_forms(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"intervall=1s", "unknown option 'intervall'; the options are threads, interval,"},
        {"interval=100", "interval=100: expected a duration from 1ms to 1h"},
        {"interval=0", "interval=0: out of range; expected a duration"},
        {"interval=-1s", "expected a duration"},
        {"interval=1.2.3s", "expected a duration"},
        {"interval=18446744073709551617ms", "expected a duration"},
        {"interval=18446744074s", "expected a duration"},
        {"interval", "inner quotes"},
        {"threads=", "threads needs a value"},
        {"workers=1.5", "a number from 1 to 256"},
        {"sample=1mhz", "off, or a rate"},
        {"apply=1", "off, memory, threads or all"},
        {"policy=best", "interleave, local"},
        {"scan=on", "auto, off, or a period"},
        {"file=a%x", "a % must be followed"},
        {"file=a%", "a % must be followed"},
        {"topology=/nonexistent", "topology=/nonexistent"},
        {"topology=/sys,apply=memory", "rules out apply"},
        {"log=stdout", "never writes to stdout"},
        {"stop=now", "takes no value"},
        {"pins=a\nb", "pins=a?b"},
    };
    for (size_t i = 0; i < RS_COUNT(cases); i++)
        if (parse(cases[i][0]) || !strstr(request.message, cases[i][1]))
            fail_msg("'%s' gave '%s'", cases[i][0], request.message);
}

static void input_past_a_limit_is_refused(void **state) {
    (void)state;
    static char text[RS_OPTIONS_MAX_LENGTH + 2] = "threads=";
    memset(text + strlen(text), 'a', RS_PATTERN_SIZE - 1);
    text[100] = '+';
    accepted(text);
    text[strlen(text)] = 'a';
    assert_false(parse(text));
    assert_non_null(strstr(request.message, "too long"));
    memset(text, ',', RS_OPTIONS_MAX_LENGTH);
    assert_true(parse(text));
    text[RS_OPTIONS_MAX_LENGTH] = ',';
    assert_false(parse(text));
    assert_non_null(strstr(request.message, "longer than 16384 bytes"));
}

static void the_help_is_whole(void **state) {
    (void)state;
    accepted("help");
    assert_true(strlen(request.message) < RS_MESSAGE_SIZE - 1);
    assert_non_null(strstr(request.message, "write a comma as \\,"));
    assert_non_null(strstr(request.message, "; default 100ms"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_the_documented_ones),
        cmocka_unit_test(values_are_taken_as_people_type_them),
        cmocka_unit_test(a_value_can_hold_any_character),
        cmocka_unit_test(only_the_named_keys_change),
        cmocka_unit_test(a_bad_option_is_named_with_its_forms),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(the_help_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
