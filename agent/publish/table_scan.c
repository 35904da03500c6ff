#include "publish/tables.h"

static const char *const stall_names[] = {"work", "completion", "synchronisation"};
static const char *const push_names[] = {"local", "shared", "outside"};
static const char *const pop_names[] = {"local", "help", "steal", "search"};

static void write_queues(rs_json *json, const rs_worker_stats *stats) {
    rs_json_object(json, "pushes");
    for (int i = 0; i < RS_PUSH_KINDS; i++) {
        rs_json_object(json, push_names[i]);
        rs_json_uint(json, "attempts", stats->pushes[i].attempts);
        rs_json_uint(json, "successes", stats->pushes[i].successes);
        rs_json_end_object(json);
    }
    rs_json_end_object(json);
    rs_json_object(json, "pops");
    for (int i = 0; i < RS_POP_KINDS; i++) {
        rs_json_object(json, pop_names[i]);
        rs_json_uint(json, "attempts", stats->pops[i].attempts);
        rs_json_uint(json, "successes", stats->pops[i].successes);
        rs_json_uint(json, "lost", stats->pops[i].lost);
        rs_json_uint(json, "empty", stats->pops[i].empty);
        rs_json_uint(json, "looked_empty", stats->pops[i].looked_empty);
        rs_json_end_object(json);
    }
    rs_json_end_object(json);
}

static void write_worker(rs_json *json, const rs_scan *scan, uint32_t index) {
    const rs_worker_stats *stats = &scan->workers[index];
    rs_json_object(json, NULL);
    rs_json_uint(json, "worker", index);
    rs_json_uint(json, "scan", scan->number);
    rs_json_uint(json, "objects", stats->objects);
    rs_json_uint(json, "migrations", stats->migrations);
    rs_json_uint(json, "arrays_split", stats->arrays_split);
    rs_json_object(json, "stalls");
    for (int i = 0; i < RS_STALL_KINDS; i++) {
        rs_json_object(json, stall_names[i]);
        rs_json_uint(json, "count", stats->stalls[i].count);
        rs_json_ms(json, "ms", stats->stalls[i].ns);
        rs_json_end_object(json);
    }
    rs_json_end_object(json);
    rs_json_object(json, "packets");
    rs_json_uint(json, "acquired", stats->acquired);
    rs_json_uint(json, "released", stats->released);
    rs_json_uint(json, "exchanged", stats->exchanged);
    rs_json_end_object(json);
    write_queues(json, stats);
    rs_json_end_object(json);
}

void rs_table_scan(rs_json *json, const rs_snapshot *snapshot) {
    const rs_scan *scan = &snapshot->scan;
    if (!scan->number) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    rs_json_uint(json, "number", scan->number);
    rs_json_known(json, "timestamp_ms", scan->timestamp_ms);
    rs_json_string(json, "quality", rs_quality_name(scan->quality));
    rs_json_bool(json, "requested", scan->requested);
    rs_json_uint(json, "objects", scan->objects);
    rs_json_ms(json, "pause_ms", scan->pause_ns);
    rs_json_ms(json, "duration_ms", scan->duration_ns);
    rs_json_uint(json, "memory_bytes", scan->memory_bytes);
    rs_json_array(json, "workers");
    for (uint32_t i = 0; i < scan->worker_count; i++)
        write_worker(json, scan, i);
    rs_json_end_array(json);
    rs_json_end_object(json);
}

void rs_table_scan_plan(rs_json *json, const rs_snapshot *snapshot) {
    const rs_scan_plan *plan = &snapshot->scan.plan;
    rs_json_object(json, NULL);
    if (plan->predicted_pause_ns < 0)
        rs_json_null(json, "predicted_pause_ms");
    else
        rs_json_ms(json, "predicted_pause_ms", (uint64_t)plan->predicted_pause_ns);
    rs_json_ms(json, "pause_limit_ms", plan->pause_limit_ns);
    rs_json_string(json, "reason", plan->reason[0] ? plan->reason : NULL);
    rs_json_string(json, "survey_reason", plan->survey_reason[0] ? plan->survey_reason : NULL);
    rs_json_uint(json, "scans", plan->scans);
    rs_json_uint(json, "abandoned", plan->abandoned);
    rs_json_uint(json, "surveys", plan->surveys);
    rs_json_bool(json, "surveying", plan->surveying);
    rs_json_end_object(json);
}

void rs_table_matrix(rs_json *json, const rs_snapshot *snapshot) {
    const rs_references *matrix = &snapshot->scan.references;
    bool known = matrix->quality != RS_UNAVAILABLE;
    rs_json_object(json, NULL);
    rs_json_string(json, "quality", rs_quality_name(matrix->quality));
    rs_json_known(json, "timestamp_ms", known ? matrix->timestamp_ms : RS_UNKNOWN);
    rs_json_known(json, "reached_bytes", known ? matrix->reached_bytes : RS_UNKNOWN);
    rs_json_known(json, "used_bytes", known ? (int64_t)matrix->used_bytes : RS_UNKNOWN);
    rs_json_end_object(json);
}

void rs_table_classes(rs_json *json, const rs_snapshot *snapshot) {
    rs_json_array(json, NULL);
    for (uint32_t i = 0; i < snapshot->scan.class_count; i++) {
        const rs_class_total *total = &snapshot->scan.classes[i];
        rs_json_object(json, NULL);
        rs_json_string(json, "name", total->name);
        rs_json_uint(json, "objects", total->objects);
        rs_json_uint(json, "bytes", total->bytes);
        rs_json_uint(json, "loaders", total->loaders);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

void rs_table_region_classes(rs_json *json, const rs_snapshot *snapshot) {
    const rs_scan *scan = &snapshot->scan;
    rs_json_object(json, NULL);
    for (uint32_t i = 0; scan->region_classes && i < snapshot->heap.count; i++) {
        const rs_region_classes *classes = &scan->region_classes[i];
        char key[16];
        if (!classes->top[0].bytes)
            continue;
        (void)snprintf(key, sizeof key, "%u", i);
        rs_json_array(json, key);
        for (int k = 0; k < RS_REGION_CLASSES && classes->top[k].bytes; k++) {
            rs_json_object(json, NULL);
            rs_json_string(json, "name", scan->classes[classes->top[k].class_index].name);
            rs_json_uint(json, "bytes", classes->top[k].bytes);
            rs_json_end_object(json);
        }
        rs_json_end_array(json);
    }
    rs_json_end_object(json);
}

void rs_table_humongous(rs_json *json, const rs_snapshot *snapshot) {
    const rs_scan *scan = &snapshot->scan;
    rs_json_array(json, NULL);
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        rs_json_object(json, NULL);
        rs_json_uint(json, "region", scan->humongous[i].region);
        rs_json_string(json, "class", scan->classes[scan->humongous[i].class_index].name);
        rs_json_uint(json, "bytes", scan->humongous[i].bytes);
        rs_json_uint(json, "waste_bytes", scan->humongous[i].waste_bytes);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}
