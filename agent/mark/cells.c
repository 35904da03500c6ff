#include "mark/cells.h"

/* What is there already may grow by this part of itself; all else together by this part of the live bytes. */
enum { GROWTH_PART = 4, NEWS_PART = 100 };

static bool count_cell(rs_mark *mark, uint32_t zone, const rs_total *total) {
    static const struct {
        uint32_t field, sum;
    } parts[] = {{RS_FIELD_SOFT, RS_SUM_SOFT},
                 {RS_FIELD_FINALIZER, RS_SUM_FINALIZING},
                 {RS_FIELD_GUESSED, RS_SUM_GUESSED}};
    const rs_cell *cell = &mark->labels.cells[total->key];
    rs_totals *tallies = &mark->by_class.tallies;
    rs_worker_stats *stats = mark->workers->stats;
    if (cell->class_id < RS_FIRST_CLASS)
        return true;
    bool whole =
        rs_totals_adjust(tallies, zone, cell->class_id, (int64_t)total->sum, (int64_t)total->objects, stats);
    for (size_t i = 0; i < RS_COUNT(parts); i++) {
        if (rs_set_has(&mark->labels.sets.list[cell->label], rs_bit_of_fixed(parts[i].field)))
            whole &= rs_totals_adjust(tallies, zone, parts[i].sum, (int64_t)total->sum, 0, stats);
    }
    return whole;
}

bool rs_count_by_class(rs_mark *mark) {
    rs_totals older = mark->by_class.references;
    mark->by_class.references = mark->by_cell.references;
    mark->by_cell.references = older;
    rs_totals_clear(&mark->by_cell.references, mark->map.zone_count);
    rs_totals_clear(&mark->by_class.tallies, mark->map.zone_count);
    bool whole = true;
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        for (rs_total total = {0}; whole && rs_totals_next(&mark->by_cell.tallies, zone, &total);)
            whole = count_cell(mark, zone, &total);
    }
    return whole;
}

void rs_sketch_cells(const rs_mark *mark, rs_sketch *sketch) {
    memset(sketch, 0, sizeof *sketch);
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        for (rs_total total = {0}; rs_totals_next(&mark->by_cell.tallies, zone, &total);) {
            const rs_cell *cell = &mark->labels.cells[total.key];
            uint64_t key = mark->classes.infos[cell->class_id].traits.name_key;
            for (size_t i = 0; i < RS_SET_WORDS; i++)
                key = rs_mix(key + mark->labels.sets.list[cell->label].words[i]);
            sketch->bytes[key % RS_SKETCH_BUCKETS] += total.sum;
            sketch->live_bytes += cell->class_id >= RS_FIRST_CLASS ? total.sum : 0;
        }
    }
}

bool rs_sketch_outgrown(const rs_sketch *then, const rs_sketch *now) {
    uint64_t news = 0;
    for (size_t i = 0; i < RS_SKETCH_BUCKETS; i++) {
        uint64_t usual = then->bytes[i] + then->bytes[i] / GROWTH_PART;
        news += now->bytes[i] > usual ? now->bytes[i] - usual : 0;
    }
    /* In a heap that has shrunk, smaller fields are holders. */
    return news > now->live_bytes / NEWS_PART ||
           now->live_bytes < then->live_bytes - then->live_bytes / GROWTH_PART;
}
