#include "liveness/history.h"

#include "advice/finders.h"
#include "advice/series.h"
#include "advice/timeline.h"
#include "advice/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The other columns remember classes that were among the largest before. */
#define LISTED_CLASSES 32

void rs_history_clear(rs_history *history) {
    uint64_t revision = history->revision;
    memset(history, 0, offsetof(rs_history, holders));
    history->revision = revision + 1;
    for (size_t i = 0; i < RS_MAX_HOLDERS; i++) {
        history->growth_bytes_per_s[i] = NAN;
        history->column_of[i] = RS_UNKNOWN;
    }
    for (size_t i = 0; i < RS_MAX_SHARED; i++)
        history->shared_column_of[i] = RS_UNKNOWN;
}

static void raise_peak(rs_peak *peak, uint64_t bytes, uint64_t time_ns) {
    if (bytes > peak->bytes)
        *peak = (rs_peak){bytes, time_ns};
}

/* A point without holders goes more readily. */
static uint32_t least_needed(const rs_history *history) {
    rs_series times = {.count = history->point_count};
    bool has_holders[RS_HISTORY_POINTS];
    for (uint32_t i = 0; i < history->point_count; i++) {
        times.seconds[i] = rs_seconds(history->points[i].time_ns);
        has_holders[i] = history->points[i].has_holders;
    }
    return rs_series_least_needed(&times, has_holders);
}

static void drop_point(rs_history *history, uint32_t index) {
    rs_point *point = &history->points[index];
    raise_peak(&history->dropped, point->occupied_bytes, point->time_ns);
    for (uint32_t i = 0; i < history->holder_count; i++)
        raise_peak(&history->holders[i].dropped, point->holders[i], point->time_ns);
    for (uint32_t i = 0; i < history->shared_count; i++)
        raise_peak(&history->shared[i].dropped, point->shared[i], point->time_ns);
    memmove(point, point + 1, (--history->point_count - index) * sizeof *point);
}

/* The columns of the holders, of their groups or of the classes. */
typedef struct table {
    rs_history *history;
    rs_column *columns;
    uint32_t *count;
    uint32_t capacity;
    size_t offset; /* of their figures in a point */
} table;

static uint64_t *figures(const table *of, uint32_t point) {
    return (uint64_t *)((char *)&of->history->points[point] + of->offset);
}

static int find_column(const table *of, const char *name) {
    for (uint32_t i = 0; i < *of->count; i++) {
        if (strcmp(of->columns[i].name, name) == 0)
            return (int)i;
    }
    return RS_UNKNOWN;
}

/* Of the columns that the last marking has not listed, the one that was never large. There is always one,
 * since a marking lists no more names than there are columns. */
static uint32_t smallest_unlisted(const table *of) {
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < *of->count; i++) {
        if (figures(of, of->history->point_count - 1)[i])
            continue;
        uint64_t highest = of->columns[i].dropped.bytes;
        for (uint32_t point = 0; point < of->history->point_count; point++)
            highest = figures(of, point)[i] > highest ? figures(of, point)[i] : highest;
        if (highest < least) {
            least = highest;
            best = i;
        }
    }
    return best;
}

static int new_column(const table *of, const char *name) {
    uint32_t index = *of->count < of->capacity ? (*of->count)++ : smallest_unlisted(of);
    of->columns[index] = (rs_column){0};
    (void)snprintf(of->columns[index].name, RS_NAME_SIZE, "%s", name);
    for (uint32_t point = 0; point < of->history->point_count; point++)
        figures(of, point)[index] = 0;
    return (int)index;
}

typedef struct entry {
    const char *name;
    uint64_t bytes;
} entry;

/* Names that have a column go first, so that none of them loses it to a newcomer. */
static void fill_last_point(const table *of, const entry *entries, uint32_t count, int16_t *column_of) {
    uint64_t *last = figures(of, of->history->point_count - 1);
    memset(last, 0, of->capacity * sizeof *last);
    for (uint32_t i = 0; i < count; i++) {
        column_of[i] = (int16_t)find_column(of, entries[i].name);
        if (column_of[i] >= 0)
            last[column_of[i]] = entries[i].bytes;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (column_of[i] < 0) {
            column_of[i] = (int16_t)new_column(of, entries[i].name);
            last[column_of[i]] = entries[i].bytes;
        }
    }
}

static void add_classes(rs_history *history, const rs_scan *scan) {
    entry entries[LISTED_CLASSES];
    int16_t column_of[LISTED_CLASSES];
    uint32_t count = scan->class_count < LISTED_CLASSES ? scan->class_count : LISTED_CLASSES;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){scan->classes[i].name, scan->classes[i].bytes};
    table classes = {history, history->classes, &history->class_count, RS_HISTORY_CLASSES,
                     offsetof(rs_point, classes)};
    fill_last_point(&classes, entries, count, column_of);
}

/* Whatever is known of the time from the new point on takes the place of what was. */
static rs_point *add_point(rs_snapshot *snapshot, uint64_t time_ns, uint64_t live_bytes,
                           uint64_t soft_bytes) {
    rs_history *history = &snapshot->history;
    while (history->point_count && rs_last_point(history)->time_ns >= time_ns)
        history->point_count--;
    if (history->point_count == RS_HISTORY_POINTS)
        drop_point(history, least_needed(history));
    soft_bytes = soft_bytes < live_bytes ? soft_bytes : live_bytes;
    rs_point *point = &history->points[history->point_count++];
    *point = (rs_point){.timestamp_ms = snapshot->now_ms - (int64_t)(snapshot->now_ns - time_ns) / 1000000,
                        .time_ns = time_ns,
                        .live_bytes = live_bytes,
                        .soft_bytes = soft_bytes,
                        .occupied_bytes = live_bytes - soft_bytes};
    point->garbage_bytes = history->most_kept_bytes > live_bytes ? history->most_kept_bytes - live_bytes : 0;
    history->unchanged_ns = time_ns;
    history->kept_bytes = snapshot->collections.used_after_bytes;
    history->least_kept_bytes = history->kept_bytes > 0 ? (uint64_t)history->kept_bytes : live_bytes;
    history->most_kept_bytes = history->least_kept_bytes;
    history->settled_bytes = snapshot->heap.used_bytes;
    history->revision++;
    return point;
}

void rs_history_add_bound(rs_snapshot *snapshot, uint64_t time_ns, uint64_t live_bytes, uint64_t soft_bytes) {
    add_point(snapshot, time_ns, live_bytes, soft_bytes);
}

void rs_history_add_marking(rs_snapshot *snapshot) {
    rs_history *history = &snapshot->history;
    const rs_scan *scan = &snapshot->scan;
    rs_point *point =
        add_point(snapshot, scan->time_ns, scan->live_bytes + scan->missed_bytes, scan->soft_bytes);
    uint64_t waste = 0;
    for (uint32_t i = 0; i < scan->humongous_count; i++)
        waste += scan->humongous[i].waste_bytes;
    /* Which humongous objects are held softly is not known, so they bear their share of the waste. */
    if (scan->live_bytes)
        point->occupied_bytes +=
            (uint64_t)((double)waste * (double)point->occupied_bytes / (double)scan->live_bytes);
    point->timestamp_ms = scan->timestamp_ms;
    point->marked = true;
    point->finalizable_objects = scan->finalizable.objects;
    point->repeated_loaders = scan->repeated_loaders.loaders;
    add_classes(history, scan);
    int64_t present_waste = snapshot->heap.humongous_waste_bytes;
    history->marked_waste_bytes = present_waste > 0 ? (uint64_t)present_waste : 0;
}

static void add_shared(rs_history *history, const rs_holders *holders) {
    char names[RS_MAX_SHARED][RS_NAME_SIZE] = {""};
    entry entries[RS_MAX_SHARED];
    for (uint32_t i = 0; i < holders->shared_count; i++) {
        const rs_shared_holding *shared = &holders->shared[i];
        uint64_t key = 0; /* the same in whatever order the fields come */
        for (size_t name = 0; name < RS_COUNT(shared->names); name++)
            key += rs_finding_key(shared->names[name]);
        RS_APPEND(names[i], "%" PRIx64, key);
        entries[i] = (entry){names[i], shared->bytes};
    }
    table columns = {history, history->shared, &history->shared_count, RS_MAX_SHARED,
                     offsetof(rs_point, shared)};
    fill_last_point(&columns, entries, holders->shared_count, history->shared_column_of);
}

void rs_history_add_holders(rs_snapshot *snapshot) {
    rs_history *history = &snapshot->history;
    const rs_holders *holders = &snapshot->scan.holders;
    entry entries[RS_HISTORY_HOLDERS];
    uint32_t count = holders->count < RS_HISTORY_HOLDERS ? holders->count : RS_HISTORY_HOLDERS;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){holders->list[i].name, holders->list[i].bytes};
    table columns = {history, history->holders, &history->holder_count, RS_HISTORY_HOLDERS,
                     offsetof(rs_point, holders)};
    fill_last_point(&columns, entries, count, history->column_of);
    for (uint32_t i = count; i < RS_MAX_HOLDERS; i++)
        history->column_of[i] = RS_UNKNOWN;
    add_shared(history, holders);
    rs_point *point = &history->points[history->point_count - 1];
    for (uint32_t i = 0; i < count; i++) {
        const rs_holder *holder = &holders->list[i];
        point->objects[history->column_of[i]] = holder->objects;
        point->owners[history->column_of[i]] =
            holder->instances < UINT32_MAX ? (uint32_t)holder->instances : UINT32_MAX;
    }
    point->has_holders = true;
    history->revision++;
}
