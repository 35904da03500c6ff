/* A seeded fuzzer for the option parser. Compiled with -DLIBFUZZER -fsanitize=fuzzer, libFuzzer drives it. */
#include "core/options.h"
#include "os/clock.h"
#include "os/kept_file.h"
#include "snapshot/common.h"
#include "text/pattern.h"

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void check_usable(const rs_options *options) {
    assert_in_range(options->interval_ns, RS_MS, 3600 * RS_SECOND);
    assert_in_range(options->window_ns, RS_SECOND, 3600 * RS_SECOND);
    assert_true(options->sample_hz == RS_SAMPLE_AUTO ||
                (options->sample_hz >= 0 && options->sample_hz <= 10000));
    assert_in_range(options->workers, 0, 256);
    assert_in_range(options->mirror, RS_MIRROR_ON, RS_MIRROR_OFF);
    assert_true(options->pause_ns >= 0 || options->pause_ns == RS_PAUSE_AUTO ||
                options->pause_ns == RS_PAUSE_LAST_RESORT);
    assert_true(options->scan != RS_SCAN_PERIODIC || options->scan_period_ns >= RS_MS);
    assert_false(options->apply && options->topology[0]);
    assert_true(!options->threads[0] || !rs_pattern_check(options->threads));
    (void)rs_pattern_matches(options->natives, "java.lang.Object.hashCode");
    char path[PATH_MAX];
    (void)rs_kept_path(path, options->file);

    rs_json json = {0};
    rs_options_describe(&json, NULL, options);
    assert_false(json.failed);
    free(json.text);
}

static bool try_text(const char *text) {
    static rs_request request;
    rs_options defaults;
    rs_options_default(&defaults);
    if (rs_options_parse(&defaults, text, &request)) {
        check_usable(&request.options);
        return true;
    }
    assert_in_range(strlen(request.message), 10, RS_MESSAGE_SIZE - 2);
    assert_null(strchr(request.message, '\n'));
    return false;
}

#ifdef LIBFUZZER
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    (void)try_text(text);
    free(text);
    return 0;
}
#else
static unsigned short seed[3] = {8, 11, 17};

static size_t below(size_t limit) {
    return (size_t)nrand48(seed) % limit;
}

static void mutate(char *text, size_t room) {
    static const char *const PIECES[] = {",", "=",  "\\", " ", ".", "0",  "9",
                                         "%", "%t", "+",  "!", "*", "\n", "s"};
    size_t length = strlen(text);
    char *place = text + below(length + 1);
    if (*place && below(3) == 0) {
        *place = (char)below(256);
        return;
    }
    const char *piece = PIECES[below(RS_COUNT(PIECES))];
    size_t added = strlen(piece) * (below(20) ? 1 : below(5000));
    if (length + added >= room)
        return;
    memmove(place + added, place, strlen(place) + 1);
    for (size_t i = 0; i < added; i++)
        place[i] = piece[i % strlen(piece)];
}

static void any_text_is_refused_in_one_line_or_gives_usable_options(void **state) {
    (void)state;
    static const char *const ITEMS[] = {
        "threads=a*+!b?", "interval=250ms", "scan=1.5s",       "pause=0",      "workers=2",  "sample=1khz",
        "window=2min",    "pins=off",       "natives=java.*",  "policy=crowd", "apply=all",  "mirror=off",
        "file=x-%p-%t",   "log=a\\,b",      "topology=absent", "help",         "scan-now=1s"};
    enum { ROUNDS = 30000 };
    int good = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[RS_OPTIONS_MAX_LENGTH + 1000];
        char *end = text;
        for (size_t items = 1 + below(3); items; items--)
            end = stpcpy(stpcpy(end, ITEMS[below(RS_COUNT(ITEMS))]), items > 1 ? "," : "");
        for (size_t changes = below(4); changes; changes--)
            mutate(text, sizeof text);
        good += try_text(text);
    }
    assert_in_range(good, ROUNDS / 10, ROUNDS * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_text_is_refused_in_one_line_or_gives_usable_options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
