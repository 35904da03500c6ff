#include "publish/tables.h"
#include "text/largest.h"

static const char *const KINDS[] = {[RS_COLLECTION_YOUNG] = "young",
                                    [RS_COLLECTION_FULL] = "full",
                                    [RS_COLLECTION_CONCURRENT] = "concurrent"};

static const rs_figure GROUP[] = {
    {"kind", RS_VALUE(rs_pause_group, kind), RS_TEXT,
     "G1's mixed collections are young, and Shenandoah's degenerated ones full. A pause within a concurrent "
     "cycle is concurrent.",
     RS_WORDS(KINDS)},
    {"cause", RS_VALUE(rs_pause_group, cause), RS_TEXT,
     "In the JVM's words. A concurrent pause has the cause of its cycle.", RS_OR_NULL},
    {"count", RS_VALUE(rs_pause_group, count), RS_NUMBER,
     "Pauses by kind and cause, since the agent started.", RS_METRIC("collections_total{kind,cause}")},
    {"pause_ms", RS_VALUE(rs_pause_group, pause_ns), RS_DURATION,
     "Length of those pauses, without the wait for the safepoint, as in the GC log.", RS_OR_NULL,
     RS_METRIC("collection_pause_seconds_total{kind,cause}")},
    {"longest_ms", RS_VALUE(rs_pause_group, longest_ns), RS_DURATION, "The longest of them.",
     RS_WHEN(rs_pause_group, pause_ns), RS_METRIC("collection_longest_pause_seconds{kind,cause}")},
    {0}};

static bool took_longer(const void *group, const void *other) {
    return ((const rs_pause_group *)group)->pause_ns > ((const rs_pause_group *)other)->pause_ns;
}

static void write_groups(const rs_cursor *at, const char *key) {
    const rs_collections *collections = &at->snapshot->collections;
    rs_pause_group sorted[RS_MAX_CAUSES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < collections->group_count; i++)
        (void)rs_keep_largest(sorted, &count, RS_MAX_CAUSES, &collections->groups[i], sizeof *sorted,
                              took_longer);
    rs_json_array(at->json, key);
    for (uint32_t i = 0; i < count; i++)
        rs_figure_write_row(at, NULL, GROUP, &sorted[i], i);
    rs_json_end_array(at->json);
}

RS_TABLE(collections, RS_DIGESTED, RS_WRITTEN(write_groups, "[]", GROUP), RS_PARTS,
         "The [collector's pauses](support.md#collections): a row for each kind and cause, the one with most "
         "time first.",
         RS_WHEN(rs_snapshot, collections.known));
