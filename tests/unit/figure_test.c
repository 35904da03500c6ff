/* The JSON that each form of description gives. */
#include "publish/figure.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>

typedef struct item {
    const char *name;
    uint16_t count;
} item;

typedef struct sample {
    uint8_t tiny;
    int16_t small;
    uint64_t large, nanoseconds;
    double real;
    bool flag;
    char text[8];
    rs_quality quality;
    item items[3];
    item *pointed;
    uint32_t count;
} sample;

static void assert_written(const rs_figure *figures, const sample *row, const char *expected) {
    static rs_snapshot snapshot;
    snapshot.jvm.pid = 7;
    char text[512];
    rs_json json = rs_json_into(text, sizeof text);
    rs_figure_write_row(&(rs_cursor){.json = &json, .snapshot = &snapshot}, NULL, figures, row, 0);
    for (char *each = text; *each; each++)
        *each = *each == '"' ? '\'' : *each;
    assert_string_equal(text, expected);
}

static void values_follow_their_members_and_units(void **state) {
    (void)state;
    static const char *const words[] = {"no", "yes"};
    static const rs_figure figures[] = {
        {"tiny", RS_VALUE(sample, tiny), RS_NUMBER, ""},
        {"small", RS_VALUE(sample, small), RS_NUMBER, "", RS_OR_NULL},
        {"large", RS_VALUE(sample, large), RS_BYTES, "", RS_OR_NULL},
        {"ms", RS_VALUE(sample, nanoseconds), RS_DURATION, ""},
        {"whole", RS_VALUE(sample, nanoseconds), RS_WHOLE_DURATION, "", RS_WHEN(sample, text)},
        {"real", RS_VALUE(sample, real), RS_SHARE, "", RS_OR_NULL},
        {"flag", RS_VALUE(sample, flag), RS_BOOLEAN, ""},
        {"text", RS_VALUE(sample, text), RS_TEXT, "", RS_OR_NULL},
        {"quality", RS_VALUE(sample, quality), RS_QUALITY, ""},
        {"word", RS_VALUE(sample, tiny), RS_TEXT, "", RS_WORDS(words)},
        {"pid", RS_VALUE(rs_snapshot, jvm.pid), RS_IDENTIFIER, ""},
        {0}};
    assert_written(
        figures,
        &(sample){.tiny = 1,
                  .large = 1UL << 40,
                  .nanoseconds = 2500000,
                  .real = -0.5,
                  .flag = true,
                  .text = "a",
                  .quality = RS_EXACT},
        "{'tiny':1,'small':0,'large':1099511627776,'ms':2.5000,'whole':2,'real':-0.5000,'flag':true,"
        "'text':'a','quality':'exact','word':'yes','pid':7}");
    assert_written(figures, &(sample){.tiny = 200, .small = RS_UNKNOWN, .real = NAN, .text = "\0stale"},
                   "{'tiny':200,'small':null,'large':null,'ms':0.0000,'whole':null,'real':null,'flag':false,"
                   "'text':null,'quality':'unavailable','word':null,'pid':7}");
}

static int64_t place(const rs_cursor *at) {
    return at->index;
}

static void lists_end_at_their_count_or_their_first_zero(void **state) {
    (void)state;
    static const rs_figure parts[] = {
        {"name", RS_VALUE(item, name), RS_TEXT, ""}, {"at", RS_COMPUTED(place), RS_IDENTIFIER, ""}, {0}};
    static const rs_figure figures[] = {
        {"pointed", RS_ROWS(sample, pointed, count, parts), RS_PARTS, "", RS_WHEN(sample, pointed)},
        {"until", RS_ROWS_UNTIL_ZERO(sample, items, item, count, parts), RS_PARTS, ""},
        {"column", RS_COLUMN(sample, items, count, count), RS_NUMBER, ""},
        {0}};
    sample row = {.items = {{"a", 256}, {"b", 2}, {"c", 3}}, .count = 2};
    row.pointed = &row.items[1];
    assert_written(figures, &row,
                   "{'pointed':[{'name':'b','at':0},{'name':'c','at':1}],"
                   "'until':[{'name':'a','at':0},{'name':'b','at':1},{'name':'c','at':2}],'column':[256,2]}");
    assert_written(figures, &(sample){.items = {{"a", 0}, {"b", 2}}},
                   "{'pointed':null,'until':[],'column':[]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_their_members_and_units),
        cmocka_unit_test(lists_end_at_their_count_or_their_first_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
