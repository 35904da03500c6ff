#include "publish/tables.h"

static const rs_figure SITE[] = {
    {"class", RS_VALUE(rs_allocation_site, class_name), RS_CLASS_NAME, "Of the objects."},
    {"bytes_per_s", RS_VALUE(rs_allocation_site, bytes_per_s), RS_BYTES_PER_S, "Estimated from the samples."},
    {"bytes", RS_VALUE(rs_allocation_site, bytes), RS_BYTES, "The same, over the whole time."},
    {"unfreed_bytes", RS_VALUE(rs_allocation_site, unfreed_bytes), RS_BYTES,
     "The part of those that [no collection has freed](allocations.md#what-stays) yet.", RS_OR_NULL},
    {"samples", RS_VALUE(rs_allocation_site, samples), RS_NUMBER,
     "The relative error of the bytes is about one over the square root of this."},
    {"humongous", RS_VALUE(rs_allocation_site, humongous), RS_BOOLEAN,
     "The objects get regions or a page to themselves: over half a region on G1, over a region on "
     "Shenandoah, a large page on ZGC."},
    {"stack", RS_LIST(rs_allocation_site, stack, depth), RS_TEXT,
     "The innermost 16 frames, innermost first, as `com.shop.Login.derive:12`. A method without line numbers "
     "has none."},
    {0}};

RS_TABLE(allocations, RS_ALLOCATIONS_CHANGED,
         RS_ROWS(rs_snapshot, allocations.sites, allocations.count, SITE), RS_PARTS,
         "Up to 100 [allocation sites](allocations.md), largest first: the 80 largest, and the others with "
         "most unfreed. A site is a class and a stack.",
         RS_WHEN(rs_snapshot, allocations.sites));

static const char *sampled(const rs_cursor *at) {
    (void)at;
    return rs_quality_name(RS_SAMPLED);
}

static const rs_figure SAMPLING[] = {
    {"active", RS_VALUE(rs_allocations, active), RS_BOOLEAN, "Whether sampling goes on."},
    {"timestamp_ms", RS_VALUE(rs_allocations, timestamp_ms), RS_TIMESTAMP,
     "The end of the time that the figures cover."},
    {"duration_ms", RS_VALUE(rs_allocations, duration_ns), RS_DURATION, "Its length."},
    {"samples", RS_VALUE(rs_allocations, samples), RS_NUMBER,
     "Of all sites of the selected threads, listed or not."},
    {"bytes_per_s", RS_VALUE(rs_allocations, bytes_per_s), RS_BYTES_PER_S, "Of the same sites."},
    {"quality", RS_COMPUTED(sampled), RS_TEXT, "Always `sampled`."},
    {0}};

RS_TABLE(allocation_sampling, RS_ALLOCATIONS_CHANGED, RS_OBJECT(rs_snapshot, allocations, SAMPLING), RS_PARTS,
         "The sampling behind `allocations`.", RS_WHEN(rs_snapshot, allocations.sites));
