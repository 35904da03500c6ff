/* What the last survey or scan found: classes, humongous objects and references. */
#include "publish/tables.h"

static const rs_figure CLASS[] = {
    {"name", RS_VALUE(rs_class_total, name), RS_CLASS_NAME, "The class."},
    {"objects", RS_VALUE(rs_class_total, objects), RS_NUMBER, "Its live objects."},
    {"bytes", RS_VALUE(rs_class_total, bytes), RS_BYTES, "Their own size."},
    {"loaders", RS_VALUE(rs_class_total, loaders), RS_NUMBER,
     "The loaders that define a class of this name with live objects."},
    {0}};

RS_TABLE(classes, RS_SCANNED, RS_ROWS(rs_snapshot, scan.classes, scan.class_count, CLASS), RS_PARTS,
         "The classes with live objects, largest first.");

static const char *class_in_region(const rs_cursor *at) {
    return at->snapshot->scan.classes[((const rs_region_class *)at->row)->class_index].name;
}

static const rs_figure REGION_CLASS[] = {
    {"name", RS_COMPUTED(class_in_region), RS_CLASS_NAME, "The class."},
    {"bytes", RS_VALUE(rs_region_class, bytes), RS_BYTES, "Its live bytes in the region."},
    {0}};

static void write_region_classes(const rs_cursor *at, const char *key) {
    static const rs_figure top = {
        RS_ROWS_UNTIL_ZERO(rs_region_classes, top, rs_region_class, bytes, REGION_CLASS)};
    const rs_region_classes *regions = at->snapshot->scan.region_classes;
    rs_cursor region = *at;
    rs_json_object(at->json, key);
    for (uint32_t i = 0; regions && i < at->snapshot->heap.count; i++) {
        region.row = &regions[i];
        if (regions[i].top[0].bytes)
            rs_figure_write(&region, rs_json_key(i).text, &top);
    }
    rs_json_end_object(at->json);
}

RS_TABLE(region_classes, RS_SCANNED, RS_WRITTEN(write_region_classes, ".*[]", REGION_CLASS), RS_PARTS,
         "By region, its three largest classes, until its contents move.");

static const char *humongous_class(const rs_cursor *at) {
    return at->snapshot->scan.classes[((const rs_humongous *)at->row)->class_index].name;
}

static const rs_figure HUMONGOUS[] = {
    {"region", RS_VALUE(rs_humongous, region), RS_IDENTIFIER, "Its first region."},
    {"class", RS_COMPUTED(humongous_class), RS_CLASS_NAME, "Its class."},
    {"bytes", RS_VALUE(rs_humongous, bytes), RS_BYTES, "Its size."},
    {"waste_bytes", RS_VALUE(rs_humongous, waste_bytes), RS_BYTES, "The unusable rest of its last region."},
    {0}};

RS_TABLE(humongous, RS_SCANNED, RS_ROWS(rs_snapshot, scan.humongous, scan.humongous_count, HUMONGOUS),
         RS_PARTS, "The live objects that have regions to themselves.");

#define WITH_MATRIX RS_WHEN(rs_references, quality)

static const rs_figure MATRIX[] = {
    {"quality", RS_VALUE(rs_references, quality), RS_QUALITY, "Of the counts of references."},
    {"timestamp_ms", RS_VALUE(rs_references, timestamp_ms), RS_TIMESTAMP, "When they were counted.",
     WITH_MATRIX},
    {"reached_bytes", RS_VALUE(rs_references, reached_bytes), RS_BYTES,
     "What a survey reached; null after a scan.", WITH_MATRIX},
    {"used_bytes", RS_VALUE(rs_references, used_bytes), RS_BYTES, "The used heap at that time.", WITH_MATRIX},
    {0}};

RS_TABLE(matrix, RS_SCANNED, RS_OBJECT(rs_snapshot, scan.references, MATRIX), RS_PARTS,
         "The measurement behind the references between regions.");
