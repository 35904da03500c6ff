#include "publish/table_collections.h"
#include "publish/tables.h"

static const char *const flag_names[] = {"unused", "collection-set", "humongous", "recently-allocated",
                                         "pinned"};
static const char *const status_names[] = {"marking", "evacuating", "updating-references", "pause"};

static void write_bits(rs_json *json, const char *key, uint32_t bits, const char *const *names,
                       size_t count) {
    rs_json_array(json, key);
    for (size_t i = 0; i < count; i++) {
        if (bits >> i & 1)
            rs_json_string(json, NULL, names[i]);
    }
    rs_json_end_array(json);
}

static void write_if(rs_json *json, const char *key, bool known, uint64_t value) {
    rs_json_known(json, key, known ? (int64_t)value : RS_UNKNOWN);
}

void rs_table_heap(rs_json *json, const rs_snapshot *snapshot) {
    const rs_heap *heap = &snapshot->heap;
    const rs_scan *scan = &snapshot->scan;
    rs_json_object(json, NULL);
    write_if(json, "region_bytes", heap->count, heap->region_bytes);
    write_if(json, "joined", heap->count, heap->joined);
    write_if(json, "used_bytes", heap->count, heap->used_bytes);
    rs_json_string(json, "used_quality", rs_quality_name(heap->used_quality));
    write_if(json, "committed_bytes", heap->committed_bytes, heap->committed_bytes);
    write_if(json, "live_bytes", scan->number, scan->live_bytes);
    rs_json_string(json, "live_quality", rs_quality_name(scan->quality));
    write_if(json, "soft_bytes", scan->number, scan->soft_bytes);
    write_if(json, "doubtful_bytes", scan->number, scan->doubtful_bytes);
    rs_json_known(json, "humongous_waste_bytes", heap->humongous_waste_bytes);
    rs_write_collection_totals(json, &snapshot->collections);
    uint32_t pinned = heap->count && snapshot->pins.followed ? RS_FLAG_PINNED : 0;
    write_bits(json, "known_flags", heap->known_flags | pinned, flag_names, RS_COUNT(flag_names));
    write_bits(json, "known_status", heap->known_status, status_names, RS_COUNT(status_names));
    rs_json_end_object(json);
}
