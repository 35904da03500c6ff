#include "mark/retention.h"

#include "text/largest.h"

typedef struct set_sum {
    rs_amount amount;
    uint64_t native_bytes, mapped_bytes, weight;
} set_sum;

static void sum_cells(rs_retention *retention, const rs_mark *mark, set_sum *sums) {
    const rs_labels *labels = &mark->labels;
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        uint32_t region = mark->map.zones[zone].region;
        for (rs_total total = {0};
             mark->map.zones[zone].listed && rs_totals_next(&mark->by_cell.tallies, zone, &total);) {
            const rs_cell *cell = &labels->cells[total.key];
            set_sum *sum = &sums[cell->label];
            if (cell->class_id < RS_FIRST_CLASS) {
                *(cell->class_id == RS_SUM_MAPPED ? &sum->mapped_bytes : &sum->native_bytes) += total.sum;
                continue;
            }
            sum->weight += total.objects * rs_role_weight(mark->classes.infos[cell->class_id].traits.role);
            rs_amount *amount = &retention->cells[total.key];
            *amount = (rs_amount){amount->bytes + total.sum, amount->objects + total.objects};
            sum->amount = (rs_amount){sum->amount.bytes + total.sum, sum->amount.objects + total.objects};
            retention->live_bytes += total.sum;
            for (size_t i = 0; i < RS_SET_WORDS; i++)
                retention->regions[region].words[i] |= labels->sets.list[cell->label].words[i];
        }
    }
}

static void sum_labels(rs_retention *retention, const rs_sets *sets, const set_sum *sums) {
    for (uint32_t label = 0; label < sets->count; label++) {
        retention->native_bytes += sums[label].native_bytes;
        retention->mapped_bytes += sums[label].mapped_bytes;
        for (size_t i = 0; i < RS_SET_INSTANCES && sets->instances[label].list[i]; i++)
            retention->instances[sets->instances[label].list[i]] += sums[label].amount.bytes;
    }
}

static bool has_field(const rs_candidate *group, const rs_field *field) {
    return !field->key || field->key == group->field.key || field->key == group->other.key ||
           field->key == group->third.key;
}

static rs_set parts_of(const rs_candidates *candidates, const rs_candidate *group) {
    rs_set parts = {0};
    for (uint32_t bit = 0; group->other.key && bit < candidates->count; bit++) {
        const rs_candidate *part = &candidates->list[bit];
        if (part != group && has_field(group, &part->field) && has_field(group, &part->other) &&
            has_field(group, &part->third))
            rs_set_add(&parts, bit);
    }
    return parts;
}

static rs_retainer sum_candidate(const rs_mark *mark, const rs_candidates *candidates, const set_sum *sums,
                                 uint32_t bit) {
    const rs_candidate *candidate = &candidates->list[bit];
    const rs_sets *sets = &mark->labels.sets;
    rs_retainer retainer = {.bit = bit,
                            .outside = parts_of(candidates, candidate),
                            .within = RS_UNKNOWN,
                            .depth = candidate->depth};
    for (uint32_t label = 1; label < sets->count; label++) {
        const set_sum *sum = &sums[label];
        if (!rs_retains(&retainer, &sets->list[label]))
            continue;
        retainer.amount.bytes += sum->amount.bytes;
        retainer.amount.objects += sum->amount.objects;
        retainer.soft_bytes +=
            rs_set_has(&sets->list[label], rs_bit_of_fixed(RS_FIELD_SOFT)) * sum->amount.bytes;
        retainer.native_bytes += sum->native_bytes;
        retainer.mapped_bytes += sum->mapped_bytes;
        retainer.weight += sum->weight;
    }
    return retainer;
}

static uint64_t size_of(const rs_retainer *retainer) {
    return retainer->amount.bytes + retainer->native_bytes;
}

static bool comes_first(const void *item, const void *other) {
    const rs_retainer *a = item;
    const rs_retainer *b = other;
    return size_of(a) != size_of(b) ? size_of(a) > size_of(b) : a->depth < b->depth;
}

/* All but a hundredth will do: in a busy program some objects are always on their way into their container.
 */
static int32_t find_within(const rs_retention *retention, const rs_sets *sets, const set_sum *sums,
                           uint32_t inner) {
    const rs_retainer *holder = &retention->list[inner];
    uint64_t together[RS_SET_BITS] = {0};
    for (uint32_t label = 1; label < sets->count; label++) {
        for (size_t i = 0; i < RS_SET_WORDS && rs_set_has(&sets->list[label], holder->bit); i++) {
            for (uint64_t bits = sets->list[label].words[i]; bits; bits &= bits - 1)
                together[i * 64 + (size_t)__builtin_ctzl(bits)] +=
                    sums[label].amount.bytes + sums[label].native_bytes;
        }
    }
    int32_t outer = (int32_t)inner - 1;
    while (outer >= 0 && together[retention->list[outer].bit] < size_of(holder) - size_of(holder) / 100)
        outer--;
    return outer;
}

static void find_holders(rs_retention *retention, const rs_mark *mark, const rs_candidates *candidates,
                         const set_sum *sums) {
    uint64_t least = (retention->live_bytes + RS_HOLDER_PART - 1) / RS_HOLDER_PART;
    for (uint32_t bit = rs_bit_of_fixed(RS_FIRST_HOLDER); bit < candidates->count; bit++) {
        rs_retainer retainer = sum_candidate(mark, candidates, sums, bit);
        /* A group has no place for the other two. */
        uint64_t outside = retainer.native_bytes +
                           (candidates->list[bit].other.key ? 0 : retainer.mapped_bytes + retainer.weight);
        bool large = (retainer.amount.bytes && retainer.amount.bytes >= least) ||
                     outside >= least + RS_LEAST_NATIVE_BYTES;
        if (candidates->list[bit].other.key && large)
            rs_keep_largest(retention->pairs, &retention->pair_count, RS_MAX_SHARED, &retainer,
                            sizeof retainer, comes_first);
        else if (large)
            rs_keep_largest(retention->list, &retention->count, RS_MAX_HOLDERS, &retainer, sizeof retainer,
                            comes_first);
    }
    rs_set listed = {0};
    for (uint32_t i = 0; i < retention->count; i++) {
        rs_retainer *holder = &retention->list[i];
        rs_set_add(&listed, holder->bit);
        holder->within = find_within(retention, &mark->labels.sets, sums, i);
    }
    for (uint32_t label = 0; label < mark->labels.sets.count; label++) {
        uint64_t held = 0;
        for (size_t i = 0; i < RS_SET_WORDS; i++)
            held |= mark->labels.sets.list[label].words[i] & listed.words[i];
        retention->unheld_bytes += held ? 0 : sums[label].amount.bytes;
    }
}

static bool sum_all(rs_retention *retention, const rs_mark *mark, const rs_candidates *candidates,
                    const rs_off_heap *segments, uint32_t segment_count) {
    size_t cell_bytes = mark->labels.cell_count * sizeof(rs_amount);
    size_t region_bytes = mark->heap->regions * sizeof(rs_set);
    size_t instance_bytes = mark->labels.instances.count * sizeof(uint64_t);
    size_t bytes = cell_bytes + region_bytes + instance_bytes + mark->labels.sets.count * sizeof(set_sum);
    char *memory = rs_reserve(bytes);
    if (!memory)
        return false;
    *retention = (rs_retention){.cells = (rs_amount *)memory,
                                .regions = (rs_set *)(memory + cell_bytes),
                                .instances = (uint64_t *)(memory + cell_bytes + region_bytes),
                                .reserved_bytes = bytes};
    set_sum *sums = (set_sum *)(memory + cell_bytes + region_bytes + instance_bytes);
    for (const rs_off_heap *run = segments; run < segments + segment_count; run++) {
        sums[run->label].native_bytes += run->native_bytes;
        sums[run->label].mapped_bytes += run->mapped_bytes;
    }
    sum_cells(retention, mark, sums);
    sum_labels(retention, &mark->labels.sets, sums);
    find_holders(retention, mark, candidates, sums);
    return true;
}

/* The segments come first, since they can make new labels. */
bool rs_retention_sum(rs_retention *retention, const rs_mark *mark, const rs_candidates *candidates) {
    size_t bytes = (mark->labels.segments.count + 1) * sizeof(rs_off_heap);
    rs_off_heap *segments = rs_reserve(bytes);
    bool whole = segments && sum_all(retention, mark, candidates, segments, rs_sum_segments(mark, segments));
    rs_release(segments, bytes);
    return whole;
}

void rs_retention_free(rs_retention *retention) {
    rs_release(retention->cells, retention->reserved_bytes);
    retention->cells = NULL;
}
