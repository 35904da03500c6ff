/* A table is one JSON value: the text of the counter regionscope.table.NAME, and the key NAME of the viewer's
 * document. To add one, describe it in a table_*.c, and add it to the list here. */
#pragma once

#include "publish/figure.h"

/* When a table is written again. */
enum {
    RS_REFRESHED = 1,            /* at each refresh */
    RS_SCANNED = 2,              /* when scan.revision or history.revision has changed */
    RS_DIGESTED = 4,             /* each second, and after each request */
    RS_ACCESS_CHANGED = 8,       /* at a digest that found the threads or their samples changed */
    RS_ALLOCATIONS_CHANGED = 16, /* when allocations.revision has changed */
    RS_MEMORY_CHANGED = 32,      /* when memory.revision has changed */
    /* Add this if it changes even in an idle JVM. Its changes then neither wake the agent nor renew file=. */
    RS_FOLLOWS_CLOCK = 64
};

typedef struct rs_table {
    unsigned events;
    rs_figure figure;
} rs_table;

/* Defines a table. What follows the events is as in any figure: its source, unit and meaning. */
#define RS_TABLE(name, events, ...) const rs_table rs_##name##_table = {(events), {#name, __VA_ARGS__}}

/* Those that change most often come first, to share pages of the file. */
/* clang-format off */
#define RS_EACH_TABLE(X) \
    X(heap) X(agent) X(verdict) X(memory) X(collections) X(collector) X(scan_plan) \
    X(sampling) X(selection) X(threads) X(hot) \
    X(jvm) X(features) X(pins) X(natives) \
    X(advice) X(placement) X(out_of_memory) \
    X(allocation_sampling) X(allocations) \
    X(scan) X(matrix) X(classes) X(region_classes) X(humongous) \
    X(holders) X(holders_quality) X(holding) X(history) X(memory_history) \
    X(waste) X(waste_survey)
/* clang-format on */

#define RS_DECLARE_TABLE(name) extern const rs_table rs_##name##_table;
RS_EACH_TABLE(RS_DECLARE_TABLE)

#define RS_TABLE_ADDRESS(name) &rs_##name##_table,
#define RS_COUNT_TABLE(name) RS_TABLE_OF_##name,
enum { RS_EACH_TABLE(RS_COUNT_TABLE) RS_TABLE_COUNT };
