#include "allocations/site_list.h"

#include "allocations/allocation_sampler.h"
#include "os/clock.h"
#include "os/memory.h"

#include <stdlib.h>
#include <string.h>

/* All that the snapshot's section points to. It outlasts the sampler's table. */
static struct store {
    rs_site largest[RS_MAX_ALLOCATION_SITES];
    rs_allocation_site sites[RS_MAX_ALLOCATION_SITES];
    const char *stacks[RS_MAX_ALLOCATION_SITES][RS_ALLOCATION_DEPTH];
    uint64_t followed_bytes[RS_MAX_ALLOCATION_SITES]; /* by site, until they are sorted */
    char *names[RS_MAX_ALLOCATION_SITES * RS_ALLOCATION_DEPTH];
    uint32_t name_count;
} * store;

static void forget_names(void) {
    while (store->name_count)
        free(store->names[--store->name_count]);
}

static const char *name_of(const jvmtiFrameInfo *frame) {
    char *name = strdup(rs_allocation_sampler_frame_name(frame));
    store->names[store->name_count++] = name;
    return name ? name : "(unknown)";
}

static bool read_alike(const rs_allocation_site *site, const rs_allocation_site *other) {
    bool alike = site->depth == other->depth && site->humongous == other->humongous &&
                 strcmp(site->class_name, other->class_name) == 0;
    for (uint32_t i = 0; alike && i < site->depth; i++)
        alike = strcmp(site->stack[i], other->stack[i]) == 0;
    return alike;
}

/* Two places in one line of source are one site. */
static void add_site(const rs_site *sampled, rs_allocations *list) {
    rs_allocation_site *site = &list->sites[list->count];
    *site = (rs_allocation_site){.class_name = sampled->key.class_name,
                                 .humongous = sampled->key.humongous,
                                 .stack = store->stacks[list->count],
                                 .depth = (uint32_t)sampled->key.depth};
    for (uint32_t i = 0; i < site->depth; i++)
        site->stack[i] = name_of(&sampled->key.frames[i]);
    rs_allocation_site *same = list->sites;
    while (same < site && !read_alike(same, site))
        same++;
    list->count += same == site;
    uint64_t *followed = &store->followed_bytes[same - list->sites];
    *followed = (same == site ? 0 : *followed) + rs_both_periods(sampled->sums.followed_bytes);
    same->unfreed_bytes += (int64_t)rs_both_periods(sampled->sums.unfreed_bytes);
    same->bytes += rs_both_periods(sampled->sums.bytes);
    same->samples += rs_both_periods(sampled->sums.samples);
}

/* The samples that were followed stand for the site's others. */
static void scale_unfreed(rs_allocation_site *site, uint64_t followed_bytes) {
    site->unfreed_bytes =
        followed_bytes ? (int64_t)((double)site->unfreed_bytes / (double)followed_bytes * (double)site->bytes)
                       : RS_UNKNOWN;
}

static int by_bytes(const void *site, const void *other) {
    uint64_t first = ((const rs_allocation_site *)site)->bytes;
    uint64_t second = ((const rs_allocation_site *)other)->bytes;
    return (first < second) - (first > second);
}

static uint64_t per_second(uint64_t bytes, uint64_t duration_ns) {
    return duration_ns ? (uint64_t)((double)bytes * (double)RS_SECOND / (double)duration_ns) : 0;
}

bool rs_site_list_update(rs_allocations *list, int64_t timestamp_ms, uint64_t duration_ns) {
    store = store ? store : rs_reserve(sizeof *store);
    if (!store)
        return false;
    forget_names();
    rs_site_sums all;
    uint32_t count = rs_allocation_sampler_largest(store->largest, &all);
    *list = (rs_allocations){.sites = store->sites,
                             .revision = list->revision + 1,
                             .active = list->active,
                             .timestamp_ms = timestamp_ms,
                             .duration_ns = duration_ns,
                             .samples = rs_both_periods(all.samples),
                             .bytes_per_s = per_second(rs_both_periods(all.bytes), duration_ns)};
    for (uint32_t i = 0; i < count; i++)
        add_site(&store->largest[i], list);
    for (uint32_t i = 0; i < list->count; i++)
        scale_unfreed(&list->sites[i], store->followed_bytes[i]);
    qsort(list->sites, list->count, sizeof *list->sites, by_bytes);
    for (uint32_t i = 0; i < list->count; i++)
        list->sites[i].bytes_per_s = per_second(list->sites[i].bytes, duration_ns);
    return true;
}

void rs_site_list_clear(rs_allocations *allocations) {
    if (store)
        forget_names();
    rs_release(store, sizeof *store);
    store = NULL;
    *allocations = (rs_allocations){.revision = allocations->revision + 1};
}
