/* The description of the tables agrees with itself, with the finders and with the manual. */
#include "publish/evidence_keys.h"
#include "reference.h"
#include "unit.h"

#include <glob.h>
#include <regex.h>

#define REFERENCE RS_SOURCE_DIR "/docs/reference.md"

/* The caller frees it. */
static char *contents(const char *path) {
    char *text = NULL;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(getdelim(&text, &(size_t){0}, '\0', file) > 0);
    (void)fclose(file);
    return text;
}

static void the_manual_has_every_figure(void **state) {
    (void)state;
    if (getenv("REGIONSCOPE_REWRITE")) {
        FILE *file = fopen(REFERENCE, "w");
        assert_non_null(file);
        print_reference(file);
        assert_int_equal(fclose(file), 0);
    }
    char *expected = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&expected, &size);
    print_reference(out);
    (void)fclose(out);
    char *actual = contents(REFERENCE);
    if (strcmp(expected, actual) != 0)
        fail_msg("docs/reference.md is out of date: run ./dev reference");
    free(expected);
    free(actual);
}

static bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static bool name_tells_unit(const char *name, rs_unit unit) {
    if (ends_with(name, "bytes_per_s"))
        return unit == RS_BYTES_PER_S;
    if (ends_with(name, "bytes"))
        return unit == RS_BYTES;
    if (ends_with(name, "_share"))
        return unit == RS_SHARE;
    if (ends_with(name, "_ms"))
        return strstr(name, "timestamp") ? unit == RS_TIMESTAMP
                                         : unit == RS_DURATION || unit == RS_WHOLE_DURATION;
    return true;
}

static void check_figure(walk *state, const char *path, const rs_figure *figure, const char *same_as) {
    (void)state;
    (void)same_as;
    const rs_source *source = &figure->source;
    if (!name_tells_unit(figure->name, figure->unit))
        fail_msg("%s has another unit than its name says", path);
    if (!ends_with(figure->meaning, ".") || strchr(figure->meaning, '|'))
        fail_msg("the meaning of %s must be a sentence that fits a cell of a table", path);
    if (source->value.storage == RS_AS_BYTES && !source->parts)
        fail_msg("%s is of a type that cannot be written", path);
    if (figure->metric && !strchr(figure->metric, '{') != !strstr(path, "[]"))
        fail_msg("the metric of %s needs labels if it is in a list, and only then", path);
    for (const rs_figure *part = source->parts; part && part->name; part++) {
        rs_member member = part->source.value;
        if (source->value.size && member.base == RS_IN_ROW && member.offset >= source->value.size)
            fail_msg("%s.%s is not a member of its row", path, part->name);
        for (const rs_figure *earlier = source->parts; earlier < part; earlier++)
            assert_string_not_equal(earlier->name, part->name);
    }
}

static void each_figure_is_well_described(void **state) {
    (void)state;
    static walk checking = {.visit = check_figure};
    for (size_t i = 0; i < RS_TABLE_COUNT; i++)
        walk_figure(&checking, "", &TABLES[i]->figure);
}

/* Fails if the pattern's first group, anywhere in these files, is not known. */
static void check_words(const char *paths, const char *pattern, bool (*known)(const char *word),
                        const char *where) {
    regex_t regex;
    glob_t files;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED), 0);
    assert_int_equal(glob(paths, 0, NULL, &files), 0);
    unsigned found = 0;
    unsigned missing = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *text = contents(files.gl_pathv[i]);
        regmatch_t match[2];
        for (char *rest = text; regexec(&regex, rest, 2, match, 0) == 0;
             rest += match[1].rm_eo + 1, found++) {
            rest[match[1].rm_eo] = '\0';
            if (!known(rest + match[1].rm_so) && ++missing)
                print_error("%s: add \"%s\" to %s\n", files.gl_pathv[i], rest + match[1].rm_so, where);
        }
        free(text);
    }
    globfree(&files);
    regfree(&regex);
    assert_true(found > 0);
    assert_int_equal(missing, 0);
}

static bool is_evidence_key(const char *word) {
    const rs_figure *key = RS_EVIDENCE_KEYS;
    while (key->name && strcmp(key->name, word) != 0)
        key++;
    return key->name;
}

static bool is_kind(const char *word) {
    const rs_figure *kind = rs_advice_table.figure.source.parts;
    bool known = false;
    for (uint32_t i = 0; i < kind->word_count; i++)
        known |= strcmp(kind->words[i], word) == 0;
    return known;
}

static void each_key_of_evidence_is_described(void **state) {
    (void)state;
    check_words(RS_SOURCE_DIR "/agent/advice/*.c", "rs_json_[a-z_]+\\([^,;]+,[ \n]*\"([a-z_]+)\"",
                is_evidence_key, "agent/publish/evidence_keys.c");
}

static void each_kind_of_finding_in_the_manual_is_listed(void **state) {
    (void)state;
    check_words(RS_SOURCE_DIR "/docs/advice.md", "\n#+ ([a-z-]+)[,\n]", is_kind,
                "KINDS in agent/publish/table_advice.c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_every_figure),
        cmocka_unit_test(each_figure_is_well_described),
        cmocka_unit_test(each_key_of_evidence_is_described),
        cmocka_unit_test(each_kind_of_finding_in_the_manual_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
