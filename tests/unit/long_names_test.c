/* A name is whole, or keeps its two ends around a mark that tells it from others. */
#include "text/long_names.h"

#include "snapshot/common.h"
#include "text/java_names.h"
#include "unit.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 3000 };

static unsigned short seed[3] = {6, 5, 4};

static size_t below(size_t limit) {
    return (size_t)nrand48(seed) % limit;
}

static size_t make_text(char *text, size_t least) {
    static const char *const letters[] = {"a", "B", ".", "\xC3\xA9", "\xE6\xB3\xA8", "\xF0\x9F\x98\x80"};
    char *end = text;
    for (*end = '\0'; (size_t)(end - text) < least;)
        end = stpcpy(end, letters[below(RS_COUNT(letters))]);
    return (size_t)(end - text);
}

static void a_name_is_whole_or_keeps_both_ends(void **state) {
    (void)state;
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    for (int round = 0; round < 3000; round++) {
        char text[LONGEST + 8];
        size_t size = 32 + below(300);
        size_t length = make_text(text, round % 2 ? size - 8 + below(16) : below(LONGEST));
        char name[size];
        rs_name_copy(name, size, text);

        char pieces[size];
        rs_name_writer writer = rs_name_start(pieces, size);
        for (size_t done = 0, count; done < length; done += count)
            rs_name_add(&writer, text + done, count = 1 + below(length - done));
        assert_string_equal(rs_name_end(&writer), name);

        if (length < size) {
            assert_string_equal(name, text);
            continue;
        }
        const char *gap = strstr(name, RS_NAME_GAP);
        const char *end = strstr(gap + 1, RS_NAME_GAP) + strlen(RS_NAME_GAP);
        assert_memory_equal(name, text, (size_t)(gap - name));
        assert_string_equal(end, text + length - strlen(end));
        assert_in_range(gap - name, size / 2 - 11, size / 2);
        assert_in_range(strlen(end), size / 2 - 11, size / 2);
        assert_true(mbstowcs(NULL, name, 0) != (size_t)-1);
    }
}

static void names_that_differ_only_in_the_middle_stay_apart(void **state) {
    (void)state;
    static char names[200][RS_NAME_SIZE];
    char side[400] = "";
    memset(side, 'x', sizeof side - 1);
    for (size_t i = 0; i < RS_COUNT(names); i++) {
        char number[8];
        (void)snprintf(number, sizeof number, "%zu", i);
        RS_NAME_JOIN(names[i], RS_NAME_SIZE, side, number, side);
        for (size_t other = 0; other < i; other++)
            assert_string_not_equal(names[i], names[other]);
    }
}

static void threads_with_long_names_still_share_a_pool(void **state) {
    (void)state;
    char first[RS_NAME_SIZE] = "";
    for (int i = 100; i < 1000; i++) {
        char text[600];
        char name[RS_NAME_SIZE];
        char pool[RS_NAME_SIZE];
        memset(text, 'x', 500);
        (void)snprintf(text + 500, 100, "-%d", i);
        rs_pool_name(rs_name_copy(name, sizeof name, text), first[0] ? pool : first, RS_NAME_SIZE);
        if (i > 100)
            assert_string_equal(pool, first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_name_is_whole_or_keeps_both_ends),
                                       cmocka_unit_test(names_that_differ_only_in_the_middle_stay_apart),
                                       cmocka_unit_test(threads_with_long_names_still_share_a_pool)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
