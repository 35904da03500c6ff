#include "waste/savings.h"

#include "advice/wording.h"
#include "text/largest.h"

#include <math.h>

/* Duplicates count if they exceed so many standard errors of a sample of strings that are all unique. */
#define SIGNIFICANT 5
enum { LEAST_ROW_BYTES = 4096 };
/* A row has the cure for each kind of collection that has this part of its spare bytes. */
enum { CURED_PART = 20 };

static const char *const CURES[RS_MEASURES] = {
    [RS_STRING_OBJECTS] = "Intern them where they are made, with String.intern() or a map of your own.",
    [RS_EMPTY] = "Create each at its first entry; until then keep null, or one shared empty collection.",
    [RS_SPARE_IN_LISTS] = "Create each list at its size, or call trimToSize() once it is full.",
    [RS_SPARE_IN_MAPS] = "Create each map or set for its size, or copy it once it has shrunk.",
    [RS_SPARE_IN_DEQUES] = "Create each deque for its size, or copy it once it has shrunk.",
    [RS_SPARE_IN_BUILDERS] = "Call trimToSize() on each builder."};

typedef struct amount {
    uint64_t bytes, objects;
} amount;

typedef struct saving {
    rs_waste_kind kind;
    uint32_t site;
    amount amount;
    uint64_t error_bytes;
    unsigned cures; /* a bit for each measure */
} saving;

static bool is_larger(const void *item, const void *other) {
    return ((const saving *)item)->amount.bytes > ((const saving *)other)->amount.bytes;
}

static bool is_significant(double saved, double all, double stride) {
    return saved > SIGNIFICANT * sqrt(all * stride);
}

/* Interning leaves one string and one array for each distinct value. Arrays that another field's strings
 * have too are counted there, so a site may have fewer than it would need. */
static saving duplicates(const amount *sums, const rs_estimate *distinct, double stride) {
    amount strings = sums[RS_STRING_OBJECTS];
    double arrays = (double)sums[RS_STRING_ARRAYS].bytes;
    double string_bytes = strings.objects ? (double)strings.bytes / (double)strings.objects : 0;
    double copies = fmax(0, (double)strings.objects - distinct->values);
    double saved =
        copies * string_bytes + fmax(0, arrays - (distinct->bytes - distinct->values * string_bytes));
    if (!is_significant(saved, (double)strings.bytes + arrays, stride))
        return (saving){0};
    return (saving){.kind = RS_DUPLICATE_STRINGS,
                    .amount = {(uint64_t)saved, (uint64_t)ceil(copies)},
                    .error_bytes = (uint64_t)(2 * sqrt(distinct->variance)),
                    .cures = 1U << RS_STRING_OBJECTS};
}

static saving spare_capacity(const amount *sums) {
    saving found = {.kind = RS_SPARE_CAPACITY};
    for (unsigned measure = RS_SPARE_IN_LISTS; measure < RS_MEASURES; measure++) {
        found.amount.bytes += sums[measure].bytes;
        found.amount.objects += sums[measure].objects;
    }
    for (unsigned measure = RS_SPARE_IN_LISTS; measure < RS_MEASURES; measure++)
        found.cures |= (unsigned)(sums[measure].bytes > found.amount.bytes / CURED_PART) << measure;
    return found;
}

static int64_t deduplication_bytes(const rs_meter *meter, const amount *sums, const rs_estimate *distinct) {
    double arrays = 0;
    for (size_t site = 0; site < meter->sites.count; site++)
        arrays += (double)sums[site * RS_MEASURES + RS_STRING_ARRAYS].bytes;
    double saved = arrays - distinct[RS_WHOLE_HEAP].bytes;
    if (!meter->facts.could_deduplicate)
        return RS_UNKNOWN;
    return is_significant(saved, arrays, meter->sums.contents.stride) ? (int64_t)saved : 0;
}

static void sum_zones(const rs_meter *meter, const rs_heap_map *map, amount *sums) {
    for (uint32_t zone = 1; zone < map->zone_count; zone++) {
        for (rs_total total = {0};
             map->zones[zone].listed && rs_totals_next(&meter->sums.totals, zone, &total);) {
            sums[total.key].bytes += total.sum;
            sums[total.key].objects += total.objects;
        }
    }
}

static void choose_rows(const rs_meter *meter, const amount *sums, const rs_estimate *distinct,
                        saving *largest, rs_waste_figures *figures) {
    for (uint32_t site = RS_FIRST_SITE; site < meter->sites.count; site++) {
        const amount *own = &sums[(size_t)site * RS_MEASURES];
        saving found[] = {duplicates(own, &distinct[site], meter->sums.contents.stride),
                          {.kind = RS_EMPTY_COLLECTIONS, .amount = own[RS_EMPTY], .cures = 1U << RS_EMPTY},
                          spare_capacity(own)};
        for (saving *row = found; row < found + RS_COUNT(found); row++) {
            row->site = site;
            figures->bytes += row->amount.objects ? row->amount.bytes : 0;
            if (row->amount.objects && row->amount.bytes >= LEAST_ROW_BYTES)
                rs_keep_largest(largest, &figures->count, RS_MAX_WASTE, row, sizeof *row, is_larger);
        }
    }
}

static void write_figures(const saving *found, rs_waste_row *row) {
    row->kind = found->kind;
    row->bytes = found->amount.bytes;
    row->objects = found->amount.objects;
    row->error_bytes = found->error_bytes;
    for (unsigned measure = 0; measure < RS_MEASURES; measure++) {
        if (found->cures >> measure & 1)
            RS_APPEND(row->cure, "%s%s", row->cure[0] ? " " : "", CURES[measure]);
    }
}

bool rs_sum_savings(const rs_meter *meter, const rs_mark *mark, rs_field_namer *name, const void *context,
                    rs_waste_figures *figures) {
    size_t sites = meter->sites.count;
    size_t bytes = sites * (sizeof(rs_estimate) + RS_MEASURES * sizeof(amount));
    rs_estimate *distinct = rs_reserve(bytes);
    if (!distinct)
        return false;
    amount *sums = (amount *)(distinct + sites);
    saving largest[RS_MAX_WASTE] = {{0}};
    sum_zones(meter, &mark->map, sums);
    rs_distinct_estimate(&meter->sums.contents, distinct);
    choose_rows(meter, sums, distinct, largest, figures);
    figures->deduplication_bytes = deduplication_bytes(meter, sums, distinct);
    figures->live_bytes = rs_mark_live_bytes(mark, mark->counts);
    figures->partial =
        meter->sites.overflowed || mark->labels.fields.overflowed || mark->labels.paths.count == RS_MAX_PATHS;
    for (uint32_t i = 0; i < figures->count; i++) {
        rs_site site = meter->sites.list[largest[i].site];
        write_figures(&largest[i], &figures->list[i]);
        name(context, &mark->labels.fields.list[site.field], figures->list[i].field);
        if (site.via)
            name(context, &mark->labels.fields.list[site.via], figures->list[i].via);
    }
    rs_release(distinct, bytes);
    return true;
}
