#include "publish/tables.h"

#include <stdio.h>

/* Writes one thread's row, which starts at touch. Returns where the next row starts. */
static const rs_touch *write_regions(rs_json *json, int32_t tid, const rs_touch *touch, const rs_touch *end) {
    rs_json_object(json, "regions");
    while (touch != end && touch->tid == tid) {
        uint16_t region = touch->region;
        uint64_t samples = 0;
        for (; touch != end && touch->tid == tid && touch->region == region; touch++)
            samples += touch->samples;
        char key[8];
        (void)snprintf(key, sizeof key, "%u", region);
        rs_json_uint(json, key, samples);
    }
    rs_json_end_object(json);
    return touch;
}

void rs_table_threads(rs_json *json, const rs_snapshot *snapshot) {
    const rs_touch *touch = snapshot->access.window;
    const rs_touch *end = touch ? touch + snapshot->access.window_count : NULL;
    rs_json_array(json, NULL);
    for (uint32_t i = 0; i < snapshot->threads.count; i++) {
        const rs_thread *thread = &snapshot->threads.list[i];
        while (touch != end && touch->tid < thread->tid)
            touch++;
        rs_json_object(json, NULL);
        rs_json_uint(json, "tid", (uint64_t)thread->tid);
        rs_json_string(json, "name", thread->name);
        rs_json_bool(json, "selected", thread->selected);
        rs_json_uint(json, "samples", rs_thread_samples(&snapshot->access, i));
        touch = write_regions(json, thread->tid, touch, end);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

void rs_table_selection(rs_json *json, const rs_snapshot *snapshot) {
    const rs_threads *threads = &snapshot->threads;
    if (!threads->list) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    rs_json_string(json, "pattern", threads->pattern[0] ? threads->pattern : "none");
    rs_json_uint(json, "matched", threads->matched);
    rs_json_array(json, "near_names");
    for (uint32_t i = 0; i < threads->near_count; i++)
        rs_json_string(json, NULL, threads->list[threads->near[i]].name);
    rs_json_end_array(json);
    rs_json_end_object(json);
}
