#include "publish/tables.h"

#include "advice/users.h"
#include "os/clock.h"

void rs_table_sampling(rs_json *json, const rs_snapshot *snapshot) {
    const rs_access *access = &snapshot->access;
    if (!access->requested_hz) {
        rs_json_null(json, NULL);
        return;
    }
    double samples = (double)access->samples;
    rs_json_object(json, NULL);
    rs_json_bool(json, "automatic", access->automatic);
    rs_json_uint(json, "requested_hz", access->requested_hz);
    /* Without samples these two are not numbers, and so come out as null. */
    rs_json_real(json, "achieved_hz", samples * RS_SECOND / (double)access->cpu_ns);
    rs_json_real(json, "yield", (double)access->heap_samples / samples);
    rs_json_uint(json, "window_ms", access->window_ns / RS_MS);
    rs_json_uint(json, "samples", access->samples);
    rs_json_uint(json, "heap_samples", access->heap_samples);
    rs_json_uint(json, "field_samples", access->field_samples);
    rs_json_uint(json, "method_samples", access->method_samples);
    rs_json_uint(json, "ended_samples", access->ended_samples);
    rs_json_uint(json, "ended_threads", access->ended_threads);
    rs_json_uint(json, "thinning", access->thinning ? access->thinning : 1);
    rs_json_uint(json, "dropped", access->dropped);
    rs_json_uint(json, "untimed_threads", access->untimed_threads);
    rs_json_end_object(json);
}

static void write_spots(rs_json *json, const char *key, const rs_hot_list *list) {
    rs_json_array(json, key);
    for (const rs_hot_spot *spot = list->spots; spot < list->spots + list->count; spot++) {
        rs_json_object(json, NULL);
        if (spot->class_name)
            rs_json_string(json, "class", spot->class_name);
        else
            rs_json_uint(json, "region", spot->region);
        if (spot->field)
            rs_json_string(json, "field", spot->field);
        rs_json_uint(json, "samples", spot->samples);
        rs_json_uint(json, "writes", spot->writes);
        rs_json_users(json, &spot->users, RS_SHARES);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_sites(rs_json *json, const rs_access *access) {
    static const char *const kinds[] = {
        [RS_SHARING_READ_ONLY] = "read-only", [RS_SHARING_FALSE] = "false", [RS_SHARING_TRUE] = "true"};
    rs_json_array(json, "sharing");
    for (const rs_shared_site *site = access->sites; site < access->sites + access->site_count; site++) {
        rs_json_object(json, NULL);
        rs_json_string(json, "kind", kinds[site->kind]);
        rs_json_string(json, "class", site->class_name);
        rs_json_uint(json, "samples", site->samples);
        rs_json_uint(json, "pairs", site->pairs);
        rs_json_uint(json, "lines", site->lines);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

void rs_table_hot(rs_json *json, const rs_snapshot *snapshot) {
    const rs_access *access = &snapshot->access;
    if (!access->requested_hz) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    write_spots(json, "fields", &access->hot_fields);
    write_spots(json, "classes", &access->hot_classes);
    write_spots(json, "regions", &access->hot_regions);
    write_sites(json, access);
    rs_json_end_object(json);
}
