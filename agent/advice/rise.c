#include "advice/rise.h"

#include "advice/trend.h"

#include <math.h>
#include <string.h>

/* A survey's error, as a share of live bytes. It is larger where objects move while it runs. */
#define NOISE 0.02
#define CONCURRENT_NOISE 0.05
/* Holders explain nothing once this many markings have gone without them. While a heap fills fast, several in
 * a row only count. */
#define STALE_POINTS 8
/* The share of a rise that a holder must have to be named, and of that holder's to take its place. */
#define EXPLAINS 0.3
#define EXPLAINS_OUTER 0.7
#define FULL 0.88
#define LATELY_SECONDS 3600.0
#define FEWEST_POINTS 3

enum { OCCUPIED = -1 };

static double seconds_of(const rs_history *history, uint64_t time_ns) {
    return (double)(int64_t)(time_ns - history->points[0].time_ns) / 1e9;
}

/* A holder's column, or OCCUPIED. */
static void read_series(const rs_history *history, int column, bool listed_only, rs_series *series) {
    const rs_peak *peak = column == OCCUPIED ? &history->dropped : &history->holders[column].dropped;
    series->count = 0;
    series->peak_seconds = seconds_of(history, peak->time_ns);
    series->peak_bytes = (double)peak->bytes;
    for (const rs_point *point = history->points; point < history->points + history->point_count; point++) {
        uint64_t bytes = column == OCCUPIED ? point->occupied_bytes : point->holders[column];
        if ((column != OCCUPIED && !point->has_holders) || (listed_only && !bytes))
            continue;
        series->seconds[series->count] = seconds_of(history, point->time_ns);
        series->bytes[series->count++] = (double)bytes;
    }
}

/* The first fifth is left out: the stretch may begin a little before the rise did, or with a start-up. */
static double rate_since(const rs_series *series, double since) {
    if (series->count < 2)
        return 0;
    uint32_t first = rs_series_from(series, since + (series->seconds[series->count - 1] - since) / 5);
    double slope =
        rs_series_fit(series, first + 2 > series->count ? series->count - 2 : first, series->count).slope;
    return isnan(slope) ? 0 : slope;
}

/* How many of scan.holders have a column that is up to date. */
static uint32_t followed_holders(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    uint32_t count = snapshot->scan.holders.count;
    for (uint32_t back = 1; back <= STALE_POINTS && back <= history->point_count; back++) {
        if (history->points[history->point_count - back].has_holders)
            return count < RS_HISTORY_HOLDERS ? count : RS_HISTORY_HOLDERS;
    }
    return 0;
}

/* Whether the field grows only because there are ever more objects that have it. Then the cause is whatever
 * collects those objects. */
static bool owners_multiply(const rs_history *history, int column, uint64_t since_ns) {
    const rs_point *first = NULL;
    const rs_point *last = NULL;
    for (const rs_point *point = history->points; point < history->points + history->point_count; point++) {
        if (point->time_ns >= since_ns && point->holders[column]) {
            first = first ? first : point;
            last = point;
        }
    }
    if (!first || last->owners[column] < (uint64_t)first->owners[column] + 2)
        return false;
    double new_owners = 1 - (double)first->owners[column] / last->owners[column];
    double new_bytes = 1 - (double)first->holders[column] / (double)last->holders[column];
    return new_owners >= new_bytes / 2;
}

/* Of the holders directly within another, or with RS_UNKNOWN within none, the one that has grown fastest
 * and has kept what it gained. */
static int fastest_within(const rs_snapshot *snapshot, int outer, double since, double *rate) {
    int fastest = RS_UNKNOWN;
    *rate = 0;
    for (uint32_t i = 0, count = followed_holders(snapshot); i < count; i++) {
        const rs_holder *holder = &snapshot->scan.holders.list[i];
        if (holder->within != outer || holder->kind == RS_HOLDER_SOFT)
            continue;
        rs_series series;
        read_series(&snapshot->history, snapshot->history.column_of[i], false, &series);
        double own = rate_since(&series, since);
        if (own > *rate && rs_series_floor_rise(&series, rs_series_from(&series, since)) > 0) {
            fastest = (int)i;
            *rate = own;
        }
    }
    return fastest;
}

/* Walks outwards from a holder to what collects its owners, and then inwards for as long as one field has
 * most of the growth. */
static void blame(const rs_snapshot *snapshot, int holder, double since, rs_rise *rise) {
    const rs_history *history = &snapshot->history;
    const rs_holder *list = snapshot->scan.holders.list;
    while (list[holder].within >= 0 && owners_multiply(history, history->column_of[holder], rise->since_ns))
        holder = list[holder].within;
    rs_series series;
    read_series(history, history->column_of[holder], false, &series);
    double rate = rate_since(&series, since);
    for (;;) {
        double inner_rate = 0;
        int inner = fastest_within(snapshot, holder, since, &inner_rate);
        if (inner < 0 || inner_rate < EXPLAINS_OUTER * rate ||
            owners_multiply(history, history->column_of[inner], rise->since_ns))
            break;
        holder = inner;
        rate = inner_rate;
    }
    (void)snprintf(rise->holder, sizeof rise->holder, "%s", list[holder].name);
    rise->holder_bytes_per_s = rate;
}

static rs_rise rise_of(const rs_history *history, const rs_series *series, uint32_t first) {
    double since = series->seconds[first];
    return (rs_rise){.found = true,
                     .since_ns = history->points[0].time_ns + (uint64_t)llround(since * 1e9),
                     .span_ns = (uint64_t)((series->seconds[series->count - 1] - since) * 1e9),
                     .points = series->count - first,
                     .bytes = (uint64_t)(series->bytes[series->count - 1] - series->bytes[first]),
                     .bytes_per_s = rate_since(series, since)};
}

/* A holder's own series shows a leak that the swings of other holders hide in the total. The total must
 * bear it out: data that is handed over, or is held softly, fills nothing. */
static rs_rise find_holder_rise(const rs_snapshot *snapshot, const rs_series *occupied,
                                const rs_trend_limits *limits) {
    const rs_history *history = &snapshot->history;
    rs_rise best = {0};
    for (uint32_t i = 0, count = followed_holders(snapshot); i < count; i++) {
        const rs_holder *holder = &snapshot->scan.holders.list[i];
        rs_series series;
        read_series(history, history->column_of[i], false, &series);
        int first = holder->kind == RS_HOLDER_SOFT ? RS_UNKNOWN : rs_series_rise(&series, limits);
        if (first < 0)
            continue;
        rs_rise rise = rise_of(history, &series, (uint32_t)first);
        double since = series.seconds[first];
        double total = rs_series_floor_rise(occupied, rs_series_from(occupied, since));
        /* Outer holders come first, and blame decides whether an inner one takes their place. */
        if (rise.bytes_per_s * EXPLAINS_OUTER <= best.bytes_per_s ||
            total < rs_series_floor_rise(&series, (uint32_t)first) / 2)
            continue;
        best = rise;
        blame(snapshot, (int)i, since, &best);
    }
    return best;
}

static rs_rise find_anew(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = &history->points[history->point_count - 1];
    rs_trend_limits limits = {
        .room_bytes = fmax(0, (double)snapshot->jvm.max_heap_bytes - (double)last->occupied_bytes),
        .noise_bytes = (double)last->live_bytes * (snapshot->jvm.concurrent ? CONCURRENT_NOISE : NOISE)};
    rs_series occupied;
    read_series(history, OCCUPIED, false, &occupied);
    rs_rise rise = find_holder_rise(snapshot, &occupied, &limits);
    int first = rs_series_rise(&occupied, &limits);
    rs_rise whole = first < 0 ? (rs_rise){0} : rise_of(history, &occupied, (uint32_t)first);
    if (rise.found) {
        rise.bytes_per_s = fmax(rise.bytes_per_s, whole.bytes_per_s);
        return rise;
    }
    if (whole.bytes_per_s <= 0)
        return (rs_rise){0};
    double rate = 0;
    int holder = fastest_within(snapshot, RS_UNKNOWN, occupied.seconds[first], &rate);
    if (holder >= 0 && rate >= EXPLAINS * whole.bytes_per_s)
        blame(snapshot, holder, occupied.seconds[first], &whole);
    return whole;
}

static bool goes_on(const rs_snapshot *snapshot, const rs_rise *rise) {
    const rs_history *history = &snapshot->history;
    int column = OCCUPIED;
    for (uint32_t i = 0; followed_holders(snapshot) && i < history->holder_count; i++)
        column = strcmp(history->holders[i].name, rise->holder) == 0 ? (int)i : column;
    rs_series series;
    read_series(history, column, false, &series);
    return rs_series_goes_on(&series, seconds_of(history, rise->since_ns), (double)rise->span_ns / 1e9,
                             column == OCCUPIED ? rise->bytes_per_s : rise->holder_bytes_per_s);
}

/* In a full heap a leak slows down, because the collector takes the time. That is not its end. */
static bool has_met_the_limit(const rs_snapshot *snapshot, const rs_rise *rise) {
    const rs_point *last = &snapshot->history.points[snapshot->history.point_count - 1];
    return (double)last->occupied_bytes >= FULL * (double)snapshot->jvm.max_heap_bytes &&
           last->time_ns - rise->since_ns < 2 * rise->span_ns;
}

rs_rise rs_find_rise(const rs_snapshot *snapshot) {
    const rs_rise *before = &snapshot->history.rise;
    if (!snapshot->history.point_count || !snapshot->jvm.max_heap_bytes)
        return (rs_rise){0};
    rs_rise rise = find_anew(snapshot);
    bool says_less = !rise.found || (before->holder[0] && !rise.holder[0]);
    bool lasts =
        says_less && before->found && (goes_on(snapshot, before) || has_met_the_limit(snapshot, before));
    return lasts ? *before : rise;
}

double rs_holder_growth(const rs_snapshot *snapshot, uint32_t holder) {
    const rs_history *history = &snapshot->history;
    if (history->column_of[holder] < 0)
        return NAN;
    rs_series series;
    read_series(history, history->column_of[holder], true, &series);
    if (series.count < FEWEST_POINTS)
        return NAN;
    if (history->rise.found)
        return rate_since(&series, seconds_of(history, history->rise.since_ns));
    double now = series.seconds[series.count - 1];
    uint32_t first = rs_series_from(&series, now - fmin(now / 2, LATELY_SECONDS));
    return rs_series_fit(&series, first + FEWEST_POINTS > series.count ? series.count - FEWEST_POINTS : first,
                         series.count)
        .slope;
}
