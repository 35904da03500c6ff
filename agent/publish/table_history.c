#include "publish/tables.h"

/* The figures of each name, which lie in a column of the array at this offset in each point. */
static void write_columns(const rs_cursor *at, const char *key, const rs_column *columns, uint32_t count,
                          size_t offset) {
    const rs_history *history = &at->snapshot->history;
    rs_json_object(at->json, key);
    for (uint32_t column = 0; column < count; column++) {
        rs_json_array(at->json, columns[column].name);
        for (uint32_t i = 0; i < history->point_count; i++) {
            uint64_t bytes = ((const uint64_t *)((const char *)&history->points[i] + offset))[column];
            rs_json_known(at->json, NULL, bytes ? (int64_t)bytes : RS_UNKNOWN);
        }
        rs_json_end_array(at->json);
    }
    rs_json_end_object(at->json);
}

static void write_holders(const rs_cursor *at, const char *key) {
    const rs_history *history = &at->snapshot->history;
    write_columns(at, key, history->holders, history->holder_count, offsetof(rs_point, holders));
}

static void write_classes(const rs_cursor *at, const char *key) {
    const rs_history *history = &at->snapshot->history;
    write_columns(at, key, history->classes, history->class_count, offsetof(rs_point, classes));
}

static const rs_figure HISTORY[] = {
    {"timestamps_ms", RS_COLUMN(rs_history, points, point_count, timestamp_ms), RS_TIMESTAMP,
     "The time of each point, oldest first."},
    {"live_bytes", RS_COLUMN(rs_history, points, point_count, live_bytes), RS_BYTES, "Its live bytes."},
    {"has_holders", RS_COLUMN(rs_history, points, point_count, has_holders), RS_BOOLEAN,
     "Whether it measured holders."},
    {"holders", RS_WRITTEN(write_holders, ".*[]", NULL), RS_BYTES,
     "By name, what each of its 128 largest holders retained.", RS_OR_NULL},
    {"classes", RS_WRITTEN(write_classes, ".*[]", NULL), RS_BYTES,
     "By name, the bytes of its 32 largest classes.", RS_OR_NULL},
    {0}};

RS_TABLE(history, RS_SCANNED, RS_OBJECT(rs_snapshot, history, HISTORY), RS_PARTS,
         "A point for each survey or scan, and fewer the older they are.",
         RS_WHEN(rs_snapshot, history.point_count));
