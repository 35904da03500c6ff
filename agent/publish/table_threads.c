#include "publish/tables.h"

static int64_t samples(const rs_cursor *at) {
    return (int64_t)rs_thread_samples(&at->snapshot->access, at->index);
}

static void write_regions(const rs_cursor *at, const char *key) {
    const rs_access *access = &at->snapshot->access;
    int32_t tid = ((const rs_thread *)at->row)->tid;
    uint32_t end = RS_PLACE_BY_TID(access->window, access->window_count, tid + 1);
    rs_json_object(at->json, key);
    for (uint32_t i = RS_PLACE_BY_TID(access->window, access->window_count, tid); i < end;) {
        uint16_t region = access->window[i].region;
        uint64_t sum = 0;
        for (; i < end && access->window[i].region == region; i++)
            sum += access->window[i].samples;
        rs_json_uint(at->json, rs_json_key(region).text, sum);
    }
    rs_json_end_object(at->json);
}

static const rs_figure THREAD[] = {
    {"tid", RS_VALUE(rs_thread, tid), RS_IDENTIFIER, "In the JVM's own pid namespace."},
    {"name", RS_VALUE(rs_thread, name), RS_TEXT, "Its name in Java."},
    {"selected", RS_VALUE(rs_thread, selected), RS_BOOLEAN, "Whether it is sampled."},
    {"samples", RS_COMPUTED(samples), RS_NUMBER,
     "Its samples in the window, in the heap or not. Its share is of `sampling.samples`, which includes "
     "ended threads."},
    {"regions", RS_WRITTEN(write_regions, ".*", NULL), RS_NUMBER,
     "Its samples by region. A region drops out when the collector moves its contents."},
    {0}};

RS_TABLE(threads, RS_ACCESS_CHANGED, RS_ROWS(rs_snapshot, threads.list, threads.count, THREAD), RS_PARTS,
         "Each running [Java thread](sampling.md#selecting-threads).");

static const char *pattern(const rs_cursor *at) {
    return at->snapshot->threads.pattern[0] ? at->snapshot->threads.pattern : "none";
}

static void write_near_names(const rs_cursor *at, const char *key) {
    const rs_threads *threads = &at->snapshot->threads;
    rs_json_array(at->json, key);
    for (uint32_t i = 0; i < threads->near_count; i++)
        rs_json_string(at->json, NULL, threads->list[threads->near[i]].name);
    rs_json_end_array(at->json);
}

static const rs_figure SELECTION[] = {
    {"pattern", RS_COMPUTED(pattern), RS_TEXT, "The pattern in force."},
    {"matched", RS_VALUE(rs_snapshot, threads.matched), RS_NUMBER, "The threads that it selects."},
    {"near_names", RS_WRITTEN(write_near_names, "[]", NULL), RS_TEXT,
     "The names most like a pattern that matches nothing."},
    {0}};

RS_TABLE(selection, RS_ACCESS_CHANGED, RS_GROUP(SELECTION), RS_PARTS, "What `threads=` selects.",
         RS_WHEN(rs_snapshot, threads.list));
