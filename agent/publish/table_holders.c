#include "publish/tables.h"

static const char *const KINDS[] = {"static", "field", "stack", "jni", "soft", "finalizer", "threads"};

static const char *within(const rs_cursor *at) {
    const rs_holder *holder = at->row;
    return holder->within < 0 ? NULL : at->snapshot->scan.holders.list[holder->within].name;
}

static void write_regions(const rs_cursor *at, const char *key) {
    const rs_holder *holder = at->row;
    rs_json_array(at->json, key);
    for (uint32_t region = 0; region < at->snapshot->heap.count; region++) {
        if (holder->regions[region / 64] >> region % 64 & 1)
            rs_json_uint(at->json, NULL, region);
    }
    rs_json_end_array(at->json);
}

static double growth(const rs_cursor *at) {
    return at->snapshot->history.growth_bytes_per_s[at->index];
}

static bool is_application(const rs_cursor *at) {
    return rs_is_application(&at->snapshot->application, ((const rs_holder *)at->row)->name);
}

static void write_path_marks(const rs_cursor *at, const char *key) {
    const rs_holder *holder = at->row;
    rs_json_array(at->json, key);
    for (uint32_t i = 0; i < holder->path_length; i++)
        rs_json_bool(at->json, NULL, rs_is_application(&at->snapshot->application, holder->path[i]));
    rs_json_end_array(at->json);
}

static int64_t largest_bytes(const rs_cursor *at) {
    const rs_holder *holder = at->row;
    return holder->largest_count ? (int64_t)holder->largest[0].bytes : RS_UNKNOWN;
}

static const rs_figure INSTANCE[] = {
    {"retained_bytes", RS_VALUE(rs_holder_instance, bytes), RS_BYTES,
     "What the field of this one object keeps alive."},
    {"entries", RS_VALUE(rs_holder_instance, entries), RS_NUMBER, "In its collection.", RS_OR_NULL},
    {0}};

static const rs_figure SITE[] = {
    {"class", RS_VALUE(rs_allocation_site, class_name), RS_CLASS_NAME, "Of the objects."},
    {"bytes", RS_VALUE(rs_allocation_site, bytes), RS_BYTES,
     "Allocated there during the sampling, and still retained."},
    {"bytes_per_s", RS_VALUE(rs_allocation_site, bytes_per_s), RS_BYTES_PER_S,
     "The same, over the time of the sampling."},
    {"samples", RS_VALUE(rs_allocation_site, samples), RS_NUMBER, "Behind those figures."},
    {"stack", RS_LIST(rs_allocation_site, stack, depth), RS_TEXT,
     "Eight frames, outwards from the application's first if there is one."},
    {0}};

static const rs_figure CLASS[] = {
    {"name", RS_VALUE(rs_holder_class, name), RS_CLASS_NAME, "The class."},
    {"objects", RS_VALUE(rs_holder_class, objects), RS_NUMBER, "Its objects that the holder retains."},
    {"bytes", RS_VALUE(rs_holder_class, bytes), RS_BYTES, "Their size."},
    {0}};

static const rs_figure HOLDER[] = {
    {"name", RS_VALUE(rs_holder, name), RS_TEXT,
     "Such as `com.shop.Cart.lines`. No two holders have the same."},
    {"kind", RS_VALUE(rs_holder, kind), RS_TEXT, "What holds.", RS_WORDS(KINDS)},
    {"application", RS_COMPUTED(is_application), RS_BOOLEAN,
     "Whether it is a field of one of [the application's classes](holders.md#the-applications-classes)."},
    {"retained_bytes", RS_VALUE(rs_holder, bytes), RS_BYTES,
     "What it alone keeps alive. Holders nest, so these do not add up."},
    {"retained_objects", RS_VALUE(rs_holder, objects), RS_NUMBER, "The objects in that."},
    {"native_bytes", RS_VALUE(rs_holder, native_bytes), RS_BYTES,
     "The memory of the direct buffers and foreign segments among them, each byte once."},
    {"mapped_bytes", RS_VALUE(rs_holder, mapped_bytes), RS_BYTES,
     "That of those that map files, resident or not."},
    {"soft_bytes", RS_VALUE(rs_holder, soft_bytes), RS_BYTES,
     "The part of `retained_bytes` that only soft references keep."},
    {"deflaters", RS_VALUE(rs_holder, deflaters), RS_NUMBER,
     "The `Deflater`s among its objects, ended or not."},
    {"inflaters", RS_VALUE(rs_holder, inflaters), RS_NUMBER, "The `Inflater`s, likewise."},
    {"threads", RS_VALUE(rs_holder, threads), RS_NUMBER,
     "The `Thread` objects among them, which do not run."},
    {"loaders", RS_VALUE(rs_holder, loaders), RS_NUMBER, "The class loaders among them."},
    {"instances", RS_VALUE(rs_holder, instances), RS_NUMBER,
     "The live objects that have the field, null or not; the copies of a static field; or the threads."},
    {"entries", RS_VALUE(rs_holder, entries), RS_NUMBER,
     "In all the collections that it refers to, where [they can be "
     "counted](holders.md#which-one-and-how-many).",
     RS_WHEN(rs_holder, has_entries)},
    {"largest_instance_bytes", RS_COMPUTED(largest_bytes), RS_BYTES,
     "The most that one instance retains, where they were told apart.", RS_OR_NULL},
    {"largest_instances", RS_ROWS(rs_holder, largest, largest_count, INSTANCE), RS_PARTS,
     "The ten that retain most."},
    {"value_class", RS_VALUE(rs_holder, value_class), RS_CLASS_NAME, "Of what the largest refers to.",
     RS_OR_NULL},
    {"pool", RS_VALUE(rs_holder, pool), RS_TEXT,
     "For a `ThreadLocal`, the threads that have most of its values.", RS_OR_NULL},
    {"through", RS_VALUE(rs_holder, through), RS_TEXT, "For threads, the field of theirs that leads to most.",
     RS_OR_NULL},
    {"within", RS_COMPUTED(within), RS_TEXT, "The smallest other holder that retains 99% of this one.",
     RS_OR_NULL},
    {"path", RS_LIST(rs_holder, path, path_length), RS_TEXT, "The fields on one way to it from a root."},
    {"path_application", RS_WRITTEN(write_path_marks, "[]", NULL), RS_BOOLEAN,
     "For each of those, whether it is the application's."},
    {"classes", RS_ROWS(rs_holder, classes, class_count, CLASS), RS_PARTS,
     "The largest classes in what it retains."},
    {"sites", RS_ROWS(rs_holder, sites.list, sites.count, SITE), RS_PARTS,
     "[Where most of its sampled objects were allocated](allocations.md#what-stays), three at most."},
    {"regions", RS_WRITTEN(write_regions, "[]", NULL), RS_IDENTIFIER,
     "The regions in which that lies, until their contents move."},
    {"growth_bytes_per_s", RS_COMPUTED(growth), RS_BYTES_PER_S, "The trend of its history.", RS_OR_NULL},
    {0}};

RS_TABLE(holders, RS_SCANNED, RS_ROWS(rs_snapshot, scan.holders.list, scan.holders.count, HOLDER), RS_PARTS,
         "The [holders](holders.md), largest first, by retained and native bytes together.",
         RS_WHEN(rs_snapshot, scan.holders.number));

RS_TABLE(holders_quality, RS_SCANNED, RS_VALUE(rs_snapshot, scan.holders.quality), RS_QUALITY,
         "The same as `holding.quality`.");

static void write_group(const rs_cursor *at, const char *key) {
    const rs_shared_holding *shared = at->row;
    rs_json_array(at->json, key);
    for (size_t i = 0; i < RS_SHARED_NAMES && shared->names[i][0]; i++)
        rs_json_string(at->json, NULL, shared->names[i]);
    rs_json_end_array(at->json);
}

static bool has_application(const rs_cursor *at) {
    const rs_shared_holding *shared = at->row;
    bool any = false;
    for (size_t i = 0; i < RS_SHARED_NAMES; i++)
        any |= rs_is_application(&at->snapshot->application, shared->names[i]);
    return any;
}

static const rs_figure SHARED[] = {
    {"names", RS_WRITTEN(write_group, "[]", NULL), RS_TEXT, "The fields."},
    {"application", RS_COMPUTED(has_application), RS_BOOLEAN, "Whether any of them is the application's."},
    {"bytes", RS_VALUE(rs_shared_holding, bytes), RS_BYTES,
     "What they retain together, and no fewer of them do."},
    {"native_bytes", RS_VALUE(rs_shared_holding, native_bytes), RS_BYTES, "The same outside the heap."},
    {"sites", RS_ROWS(rs_shared_holding, sites.list, sites.count, SITE), RS_PARTS, "As in a holder."},
    {0}};

static const rs_figure HOLDING[] = {
    {"number", RS_VALUE(rs_holders, number), RS_IDENTIFIER, "Rises with each measurement."},
    {"timestamp_ms", RS_VALUE(rs_holders, timestamp_ms), RS_TIMESTAMP, "When the holders were found.",
     RS_METRIC("holders_timestamp_seconds")},
    {"samples_timestamp_ms", RS_VALUE(rs_holders, sampled_ms), RS_TIMESTAMP,
     "The end of the allocation samples behind `sites`.", RS_WHEN(rs_holders, sampled_ms)},
    {"quality", RS_VALUE(rs_holders, quality), RS_QUALITY, "Of all their figures."},
    {"live_bytes", RS_VALUE(rs_holders, live_bytes), RS_BYTES, "The live heap at that time."},
    {"unheld_bytes", RS_VALUE(rs_holders, unheld_bytes), RS_BYTES, "What no single holder retains."},
    {"native_bytes", RS_VALUE(rs_holders, native_bytes), RS_BYTES, "As in a holder, of all live objects."},
    {"mapped_bytes", RS_VALUE(rs_holders, mapped_bytes), RS_BYTES, "Likewise."},
    {"shared", RS_ROWS(rs_holders, shared, shared_count, SHARED), RS_PARTS,
     "Fields that retain data only together, largest first."},
    {"omitted", RS_VALUE(rs_holders, omitted), RS_TEXT, "What was left out at a limit.", RS_OR_NULL},
    {0}};

RS_TABLE(holding, RS_SCANNED, RS_OBJECT(rs_snapshot, scan.holders, HOLDING), RS_PARTS,
         "The measurement behind `holders`.", RS_WHEN(rs_snapshot, scan.holders.number));
