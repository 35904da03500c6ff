/* Name patterns, and the names offered when one selects nothing. */
#include "core/options.h"
#include "text/pattern.h"
#include "threads/near_names.h"

#include "unit.h"

#include <stdlib.h>
#include <string.h>

static void matches_as_documented(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *name;
        bool matches;
    } cases[] = {{"*", "", true},
                 {"", "main", false},
                 {"main", "main2", false},
                 {"main", "Main", false},
                 {"worker-?", "worker-7", true},
                 {"worker-[0-3]", "worker-7", false},
                 {"worker-[0-3]", "worker-2", true},
                 {"worker[1]", "worker[1]", true},
                 {"*/api", ".http/v1/api", true},
                 {"a+b*", "bee", true},
                 {" a + b ", "b", true},
                 {"Signal Dispatcher", "Signal Dispatcher", true},
                 {"a\\ ", "a ", true},
                 {"c\\+\\+", "c++", true},
                 {"\\!a", "!a", true},
                 {"a\\*", "ab", false},
                 {"!gc-*", "main", true},
                 {"!gc-*", "gc-1", false},
                 {"!w-1+w-*", "w-1", false},
                 {"w-*+!w-1", "w-2", true},
                 {"w-*+!w-1", "main", false},
                 {"caf\xc3\xa9-*", "caf\xc3\xa9-1", true}};
    for (size_t i = 0; i < RS_COUNT(cases); i++) {
        assert_null(rs_pattern_check(cases[i].pattern));
        if (rs_pattern_matches(cases[i].pattern, cases[i].name) != cases[i].matches)
            fail_msg("'%s' against '%s'", cases[i].pattern, cases[i].name);
    }
}

static void refuses_what_is_malformed(void **state) {
    (void)state;
    const char *const patterns[] = {"+", "a+", "+a", "a++b", "!", "a+ ! ", " ", "a\\"};
    for (size_t i = 0; i < RS_COUNT(patterns); i++)
        assert_non_null(rs_pattern_check(patterns[i]));
    char longest[RS_PATTERN_SIZE + 1] = "";
    memset(longest, 'a', RS_PATTERN_SIZE - 1);
    assert_null(rs_pattern_check(longest));
    assert_true(rs_pattern_matches(longest, longest));
    longest[RS_PATTERN_SIZE - 1] = 'a';
    assert_non_null(rs_pattern_check(longest));
}

static void any_name_can_be_quoted(void **state) {
    (void)state;
    static const char alphabet[] = "ab+! *?[]\\-";
    unsigned seed = 3;
    for (int round = 0; round < 20000; round++) {
        char name[9] = "";
        char quoted[18] = "!";
        size_t length = 1 + (size_t)rand_r(&seed) % 8;
        for (size_t i = 0; i < length; i++) {
            name[i] = quoted[2 + 2 * i] = alphabet[(size_t)rand_r(&seed) % (sizeof alphabet - 1)];
            quoted[1 + 2 * i] = '\\';
        }
        assert_null(rs_pattern_check(quoted));
        assert_true(rs_pattern_matches(quoted + 1, name));
        assert_false(rs_pattern_matches(quoted, name));
        name[length - 1] = 'z';
        assert_false(rs_pattern_matches(quoted + 1, name));
    }
}

static void offers_the_nearest_names_first(void **state) {
    (void)state;
    rs_thread list[] = {{.name = "main"},          {.name = "Finalizer"},     {.name = "Reference Handler"},
                        {.name = "db-writer"},     {.name = "Cleaner"},       {.name = "http-worker-1"},
                        {.name = "http-worker-1"}, {.name = "http-worker-22"}};
    rs_threads threads = {.list = list, .count = RS_COUNT(list), .pattern = "HTTP-wroker*"};
    rs_find_near_names(&threads);
    assert_int_equal(threads.near_count, RS_NEAR_NAMES);
    assert_string_equal(list[threads.near[0]].name, "http-worker-1");
    assert_string_equal(list[threads.near[1]].name, "http-worker-22");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_as_documented), cmocka_unit_test(refuses_what_is_malformed),
        cmocka_unit_test(any_name_can_be_quoted), cmocka_unit_test(offers_the_nearest_names_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
