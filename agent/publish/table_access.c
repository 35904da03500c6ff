#include "os/clock.h"
#include "publish/tables.h"

/* Without samples these two are not numbers. */
static double achieved_hz(const rs_cursor *at) {
    return (double)at->snapshot->access.samples * RS_SECOND / (double)at->snapshot->access.cpu_ns;
}

static double yield(const rs_cursor *at) {
    return (double)at->snapshot->access.heap_samples / (double)at->snapshot->access.samples;
}

static int64_t thinning(const rs_cursor *at) {
    return at->snapshot->access.thinning ? at->snapshot->access.thinning : 1;
}

static const rs_figure SAMPLING[] = {
    {"automatic", RS_VALUE(rs_access, automatic), RS_BOOLEAN, "Whether `sample=auto` is in force."},
    {"requested_hz", RS_VALUE(rs_access, requested_hz), RS_PER_S,
     "Samples for each CPU second of a selected thread, as asked for now."},
    {"achieved_hz", RS_COMPUTED(achieved_hz), RS_PER_S, "The same, as taken over the window.", RS_OR_NULL},
    {"yield", RS_COMPUTED(yield), RS_SHARE, "The share of samples with a heap address.", RS_OR_NULL},
    {"window_ms", RS_VALUE(rs_access, window_ns), RS_WHOLE_DURATION, "The length of the window."},
    {"samples", RS_VALUE(rs_access, samples), RS_NUMBER, "Samples in the window.",
     RS_METRIC("window_samples")},
    {"heap_samples", RS_VALUE(rs_access, heap_samples), RS_NUMBER,
     "Samples in the window with a heap address.", RS_METRIC("window_heap_samples")},
    {"field_samples", RS_VALUE(rs_access, field_samples), RS_NUMBER, "Those whose field is known."},
    {"method_samples", RS_VALUE(rs_access, method_samples), RS_NUMBER, "Those whose method is known."},
    {"ended_samples", RS_VALUE(rs_access, ended_samples), RS_NUMBER,
     "Samples of threads that have ended. With `threads[].samples` they add up to `samples`."},
    {"ended_threads", RS_VALUE(rs_access, ended_threads), RS_NUMBER, "How many such threads there are."},
    {"thinning", RS_COMPUTED(thinning), RS_NUMBER, "How many samples each kept one counts for."},
    {"dropped", RS_VALUE(rs_access, dropped), RS_NUMBER, "Samples lost because the agent's thread was late."},
    {"untimed_threads", RS_VALUE(rs_access, untimed_threads), RS_NUMBER,
     "Selected threads without a timer. The agent takes at most half of `RLIMIT_SIGPENDING`."},
    {0}};

RS_TABLE(sampling, RS_ACCESS_CHANGED, RS_OBJECT(rs_snapshot, access, SAMPLING), RS_PARTS,
         "The [samples of what threads touch](sampling.md).", RS_WHEN(rs_snapshot, access.requested_hz));

static const rs_figure USER[] = {
    {"name", RS_VALUE(rs_share, name), RS_TEXT, "Its name."},
    {"samples", RS_VALUE(rs_share, samples), RS_NUMBER, "Its part of the samples."},
    {0}};

/* clang-format off */
#define USERS(list) RS_ROWS_UNTIL_ZERO(rs_hot_spot, users.list, rs_share, samples, USER)
#define SAMPLES_AND_USERS                                                                      \
    {"samples", RS_VALUE(rs_hot_spot, samples), RS_NUMBER, "Its samples in the window."},      \
    {"writes", RS_VALUE(rs_hot_spot, writes), RS_NUMBER, "Those that wrote."},                 \
    {"threads", USERS(threads), RS_PARTS, "The threads with most of them."},                   \
    {"pools", USERS(pools), RS_PARTS, "The same, with threads of like names together."},       \
    {"methods", USERS(methods), RS_PARTS, "The compiled methods with most of them."}
/* clang-format on */

static const rs_figure FIELD[] = {
    {"class", RS_VALUE(rs_hot_spot, class_name), RS_CLASS_NAME, "The field's class."},
    {"field", RS_VALUE(rs_hot_spot, field), RS_TEXT,
     "`[]` is an array's elements, and `(header)` an object's header or lock."},
    SAMPLES_AND_USERS,
    {0}};

static const rs_figure CLASS[] = {
    {"class", RS_VALUE(rs_hot_spot, class_name), RS_CLASS_NAME, "The class."}, SAMPLES_AND_USERS, {0}};

static const rs_figure REGION[] = {
    {"region", RS_VALUE(rs_hot_spot, region), RS_IDENTIFIER, "The region."}, SAMPLES_AND_USERS, {0}};

static const char *const SHARINGS[] = {
    [RS_SHARING_READ_ONLY] = "read-only", [RS_SHARING_FALSE] = "false", [RS_SHARING_TRUE] = "true"};

static const rs_figure SITE[] = {
    {"kind", RS_VALUE(rs_shared_site, kind), RS_TEXT, "How they are shared.", RS_WORDS(SHARINGS)},
    {"class", RS_VALUE(rs_shared_site, class_name), RS_CLASS_NAME, "Of the objects on them.", RS_OR_NULL},
    {"samples", RS_VALUE(rs_shared_site, samples), RS_NUMBER, "The samples on them."},
    {"pairs", RS_VALUE(rs_shared_site, pairs), RS_NUMBER, "Pairs of samples on one line, close in time."},
    {"lines", RS_VALUE(rs_shared_site, lines), RS_NUMBER, "The cache lines."},
    {0}};

static const rs_figure HOT[] = {{"fields", RS_ROWS(rs_access, hot_fields.spots, hot_fields.count, FIELD),
                                 RS_PARTS, "The hottest fields."},
                                {"classes", RS_ROWS(rs_access, hot_classes.spots, hot_classes.count, CLASS),
                                 RS_PARTS, "The hottest classes."},
                                {"regions", RS_ROWS(rs_access, hot_regions.spots, hot_regions.count, REGION),
                                 RS_PARTS, "The hottest regions."},
                                {"sharing", RS_ROWS(rs_access, sites, site_count, SITE), RS_PARTS,
                                 "Each group of cache lines that threads on different CPUs use together."},
                                {0}};

RS_TABLE(hot, RS_ACCESS_CHANGED, RS_OBJECT(rs_snapshot, access, HOT), RS_PARTS, "Where those samples fell.",
         RS_WHEN(rs_snapshot, access.requested_hz));
