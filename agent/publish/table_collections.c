#include "publish/table_collections.h"

#include "text/largest.h"

static const char *const KIND_NAMES[] = {[RS_COLLECTION_YOUNG] = "young",
                                         [RS_COLLECTION_FULL] = "full",
                                         [RS_COLLECTION_CONCURRENT] = "concurrent"};

static void write_ms(rs_json *json, const char *key, bool known, uint64_t nanoseconds) {
    if (known)
        rs_json_ms(json, key, nanoseconds);
    else
        rs_json_null(json, key);
}

static bool took_longer(const void *group, const void *other) {
    return ((const rs_pause_group *)group)->pause_ns > ((const rs_pause_group *)other)->pause_ns;
}

void rs_table_collections(rs_json *json, const rs_snapshot *snapshot) {
    const rs_collections *collections = &snapshot->collections;
    if (!collections->known)
        return;
    rs_pause_group sorted[RS_MAX_CAUSES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < collections->group_count; i++)
        (void)rs_keep_largest(sorted, &count, RS_MAX_CAUSES, &collections->groups[i], sizeof *sorted,
                              took_longer);
    rs_json_array(json, NULL);
    for (const rs_pause_group *group = sorted; group < sorted + count; group++) {
        rs_json_object(json, NULL);
        rs_json_string(json, "kind", KIND_NAMES[group->kind]);
        rs_json_string(json, "cause", group->cause[0] ? group->cause : NULL);
        rs_json_uint(json, "count", group->count);
        write_ms(json, "pause_ms", group->pause_ns, group->pause_ns);
        write_ms(json, "longest_ms", group->pause_ns, group->longest_ns);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_figure(rs_json *json, const char *key, const char *quality_key, int64_t value,
                         const rs_collections *collections) {
    bool known = collections->known && value != RS_UNKNOWN;
    rs_json_known(json, key, known ? value : RS_UNKNOWN);
    rs_json_string(json, quality_key, rs_quality_name(known ? collections->quality : RS_UNAVAILABLE));
}

void rs_write_collection_totals(rs_json *json, const rs_collections *collections) {
    uint64_t pauses = 0;
    uint64_t pause_ns = 0;
    for (uint32_t i = 0; i < collections->group_count; i++) {
        pauses += collections->groups[i].count;
        pause_ns += collections->groups[i].pause_ns;
    }
    const char *since = collections->since_jvm_start ? "jvm-start" : "agent-start";
    rs_json_known(json, "pauses", collections->known ? (int64_t)pauses : RS_UNKNOWN);
    write_ms(json, "pause_ms", collections->known, pause_ns);
    rs_json_string(json, "pauses_since", collections->known ? since : NULL);
    write_figure(json, "used_after_collection_bytes", "used_after_collection_quality",
                 collections->used_after_bytes, collections);
    write_figure(json, "allocation_bytes_per_s", "allocation_quality", collections->allocation_bytes_per_s,
                 collections);
}
