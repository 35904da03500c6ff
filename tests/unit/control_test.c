#include "core/control.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static int fd;
static rs_control_request request;

static void leave(const char *text) {
    assert_int_equal(ftruncate(fd, 0), 0);
    assert_int_equal(pwrite(fd, text, strlen(text), 0), strlen(text));
}

static const char *contents(void) {
    static char text[256];
    memset(text, 0, sizeof text);
    assert_true(pread(fd, text, sizeof text - 1, 0) >= 0);
    return text;
}

static void a_request_is_replaced_by_its_answer(void **state) {
    (void)state;
    leave("request 1f threads=a b,pins=off\n");
    assert_true(rs_control_read(fd, &request));
    assert_string_equal(request.options, "threads=a b,pins=off");
    rs_control_answer(fd, request.id, false, "no");
    assert_string_equal(contents(), "error 1f no\n");
    assert_false(rs_control_read(fd, &request));

    leave("request 2\n");
    assert_true(rs_control_read(fd, &request));
    assert_string_equal(request.options, "");
}

static void only_a_whole_request_counts(void **state) {
    (void)state;
    const char *others[] = {"",
                            "requ",
                            "request 1",
                            "request 1 ",
                            "request 1 sto",
                            "request  stop\n",
                            "request 1x stop\n",
                            "ok 1 stop\n"};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        leave(others[i]);
        assert_false(rs_control_read(fd, &request));
    }
}

static void a_late_answer_does_not_destroy_the_next_request(void **state) {
    (void)state;
    leave("request 12 stop\n");
    rs_control_answer(fd, "1", true, "");
    assert_string_equal(contents(), "request 12 stop\n");
}

static void an_endless_request_is_handed_on_as_too_long(void **state) {
    (void)state;
    static char text[3 * RS_OPTIONS_MAX_LENGTH] = "request 1 ";
    memset(text + strlen(text), ',', (size_t)2 * RS_OPTIONS_MAX_LENGTH);
    leave(text);
    assert_true(rs_control_read(fd, &request));
    assert_int_equal(strlen(request.options), RS_OPTIONS_MAX_LENGTH + 1);
}

int main(void) {
    fd = memfd_create("control", 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_is_replaced_by_its_answer),
        cmocka_unit_test(only_a_whole_request_counts),
        cmocka_unit_test(a_late_answer_does_not_destroy_the_next_request),
        cmocka_unit_test(an_endless_request_is_handed_on_as_too_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
