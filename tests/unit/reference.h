/* Writes docs/reference.md from the description of the tables. The viewer reads its headings and rows. */
#pragma once

#include "publish/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 128, MOST_LISTS = 256 };

static const rs_table *const TABLES[] = {RS_EACH_TABLE(RS_TABLE_ADDRESS)};

static const char *const UNITS[] = {[RS_PARTS] = "object",
                                    [RS_TEXT] = "text",
                                    [RS_CLASS_NAME] = "class",
                                    [RS_QUALITY] = "quality",
                                    [RS_BOOLEAN] = "boolean",
                                    [RS_IDENTIFIER] = "identifier",
                                    [RS_NUMBER] = "number",
                                    [RS_BYTES] = "bytes",
                                    [RS_BYTES_PER_S] = "bytes per second",
                                    [RS_PER_S] = "per second",
                                    [RS_SHARE] = "share",
                                    [RS_DURATION] = "milliseconds",
                                    [RS_WHOLE_DURATION] = "milliseconds",
                                    [RS_SECONDS] = "seconds",
                                    [RS_TIMESTAMP] = "timestamp"};

static const char INTRODUCTION[] =
    "# Reference of figures\n\n"
    "<!-- ./dev reference writes this file from agent/publish/. -->\n\n"
    "Each table is a key of the [JSON document](commands.md#the-json-document), and the "
    "[counter](counters.md)\n"
    "`regionscope.table.NAME`. In a path, `[]` is each item of a list and `*` each key of an object. What is "
    "not known is\n"
    "null, never 0.\n\n"
    "A class is named as `Class.getName()` gives it. A quality is `exact`, `approximate`, `estimated`, "
    "`sampled` or\n"
    "`unavailable`. A share runs from 0 to 1, and a timestamp is in milliseconds since 1970. An identifier "
    "is a number that\n"
    "is no amount, such as a region's index.\n";

/* The lists of figures that have been walked, so that one which serves in several places is given once. */
typedef struct walk {
    void (*visit)(struct walk *walk, const char *path, const rs_figure *figure, const char *same_as);
    FILE *out;
    const rs_figure *lists[MOST_LISTS];
    char paths[MOST_LISTS][PATH_SIZE];
    unsigned count;
} walk;

static void walk_figure(walk *state, const char *parent, const rs_figure *figure) {
    const rs_source *source = &figure->source;
    bool is_list = source->form == RS_COUNTED || source->form == RS_UNTIL_ZERO;
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s%s%s%s", parent, parent[0] ? "." : "", figure->name,
                   source->shape ? source->shape
                   : is_list     ? "[]"
                                 : "");
    unsigned seen = 0;
    while (seen < state->count && state->lists[seen] != source->parts)
        seen++;
    state->visit(state, path, figure, seen < state->count ? state->paths[seen] : NULL);
    if (!source->parts || seen < state->count)
        return;
    state->lists[state->count] = source->parts;
    memcpy(state->paths[state->count++], path, sizeof path);
    for (const rs_figure *part = source->parts; part->name; part++)
        walk_figure(state, path, part);
}

static void print_figure(walk *state, const char *path, const rs_figure *figure, const char *same_as) {
    (void)fprintf(state->out, "| `%s` | %s", path, figure->words ? "" : UNITS[figure->unit]);
    for (uint32_t i = 0; i < figure->word_count; i++)
        (void)fprintf(state->out, "%s`%s`", i ? ", " : "", figure->words[i]);
    (void)fprintf(state->out, "%s | %s", figure->or_null || figure->when.size ? ", or null" : "",
                  figure->meaning);
    if (same_as)
        (void)fprintf(state->out, " Its figures are those of `%s`.", same_as);
    (void)fputs(" |\n", state->out);
}

static void print_metric(walk *state, const char *path, const rs_figure *figure, const char *same_as) {
    (void)same_as;
    if (figure->metric)
        (void)fprintf(state->out, "| `%s` | `%s` | %s |\n", figure->metric, path, figure->meaning);
}

static const char *renewal(unsigned events) {
    if (events & RS_REFRESHED)
        return "at each refresh";
    if (events & RS_ALLOCATIONS_CHANGED)
        return "each second while allocations are sampled, and when that ends";
    if (events & RS_MEMORY_CHANGED)
        return "when the process's memory has moved, and at least once a minute";
    return events & (RS_DIGESTED | RS_ACCESS_CHANGED)
               ? "each second, and after each request"
               : "after a scan or survey, and when a collection outdates part of it";
}

static int by_name(const void *table, const void *other) {
    return strcmp((*(const rs_table *const *)table)->figure.name,
                  (*(const rs_table *const *)other)->figure.name);
}

static void print_reference(FILE *out) {
    const rs_table *sorted[RS_TABLE_COUNT];
    memcpy(sorted, TABLES, sizeof sorted);
    qsort(sorted, RS_TABLE_COUNT, sizeof *sorted, by_name);
    static walk state;
    state = (walk){.visit = print_figure, .out = out};
    (void)fprintf(out, "%s\n## Tables\n", INTRODUCTION);
    for (size_t i = 0; i < RS_TABLE_COUNT; i++) {
        (void)fprintf(out, "\n### %s\n\nRenewed %s.\n\n| figure | unit | meaning |\n| --- | --- | --- |\n",
                      sorted[i]->figure.name, renewal(sorted[i]->events));
        walk_figure(&state, "", &sorted[i]->figure);
    }
    (void)fputs("\n## Metrics\n\nThese figures are also [metrics](metrics.md), with times in seconds.\n\n"
                "| metric, after `regionscope_` | figure | meaning |\n| --- | --- | --- |\n",
                out);
    state = (walk){.visit = print_metric, .out = out};
    for (size_t i = 0; i < RS_TABLE_COUNT; i++)
        walk_figure(&state, "", &sorted[i]->figure);
}
