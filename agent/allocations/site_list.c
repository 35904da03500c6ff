#include "allocations/site_list.h"

#include "allocations/allocation_sampler.h"
#include "hotspot/java_frames.h"
#include "os/clock.h"
#include "os/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = RS_MAX_ALLOCATION_SITES * RS_ALLOCATION_DEPTH, FRAME_PLACES = 4096 };
_Static_assert(FRAME_PLACES > 2 * MOST_FRAMES, "the frames of two lists fit");

typedef struct named_frame {
    jvmtiFrameInfo frame;
    char *name; /* NULL in an empty place */
} named_frame;

/* All that the snapshot's section points to. Naming a frame takes several calls into the JVM, and most
 * frames are the same from one second to the next. */
static struct store {
    rs_site largest[RS_MAX_ALLOCATION_SITES];
    rs_allocation_site sites[RS_MAX_ALLOCATION_SITES];
    const char *stacks[RS_MAX_ALLOCATION_SITES][RS_ALLOCATION_DEPTH];
    named_frame frames[FRAME_PLACES];
    uint32_t frame_count;
} * store;

static void forget_names(void) {
    for (size_t i = 0; i < FRAME_PLACES; i++) {
        free(store->frames[i].name);
        store->frames[i].name = NULL;
    }
    store->frame_count = 0;
}

static const char *name_of(rs_context *context, const jvmtiFrameInfo *frame) {
    uint64_t hash =
        ((uintptr_t)frame->method + ((uint64_t)frame->location << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    named_frame *place = &store->frames[(hash >> 48) % FRAME_PLACES];
    while (place->name && memcmp(&place->frame, frame, sizeof *frame) != 0)
        place = &store->frames[(place - store->frames + 1) % FRAME_PLACES];
    if (!place->name) {
        char name[2 * RS_NAME_SIZE];
        rs_frame_name(context->jvmti, context->jni, frame, name, sizeof name);
        *place = (named_frame){*frame, strdup(name)};
        store->frame_count++;
    }
    return place->name ? place->name : "(unknown)";
}

static bool read_alike(const rs_allocation_site *site, const rs_allocation_site *other) {
    bool alike = site->depth == other->depth && site->humongous == other->humongous &&
                 strcmp(site->class_name, other->class_name) == 0;
    for (uint32_t i = 0; alike && i < site->depth; i++)
        alike = strcmp(site->stack[i], other->stack[i]) == 0;
    return alike;
}

/* Two places in one line of source are one site. */
static void add_site(rs_context *context, const rs_site *sampled, rs_allocations *list) {
    rs_allocation_site *site = &list->sites[list->count];
    *site = (rs_allocation_site){.class_name = sampled->key.class_name,
                                 .humongous = sampled->key.humongous,
                                 .stack = store->stacks[list->count],
                                 .depth = (uint32_t)sampled->key.depth};
    for (uint32_t i = 0; i < site->depth; i++)
        site->stack[i] = name_of(context, &sampled->key.frames[i]);
    rs_allocation_site *same = list->sites;
    while (same < site && !read_alike(same, site))
        same++;
    list->count += same == site;
    same->bytes += rs_both_periods(sampled->sums.bytes);
    same->samples += rs_both_periods(sampled->sums.samples);
}

static int by_bytes(const void *site, const void *other) {
    uint64_t first = ((const rs_allocation_site *)site)->bytes;
    uint64_t second = ((const rs_allocation_site *)other)->bytes;
    return (first < second) - (first > second);
}

static uint64_t per_second(uint64_t bytes, uint64_t duration_ns) {
    return duration_ns ? (uint64_t)((double)bytes * (double)RS_SECOND / (double)duration_ns) : 0;
}

bool rs_site_list_update(rs_context *context, uint64_t duration_ns) {
    store = store ? store : rs_reserve(sizeof *store);
    if (!store)
        return false;
    if (store->frame_count > MOST_FRAMES)
        forget_names();
    rs_site_sums all;
    uint32_t count = rs_allocation_sampler_largest(store->largest, &all);
    rs_allocations *list = &context->snapshot->allocations;
    *list = (rs_allocations){.sites = store->sites,
                             .revision = list->revision + 1,
                             .active = list->active,
                             .timestamp_ms = context->snapshot->now_ms,
                             .duration_ns = duration_ns,
                             .samples = rs_both_periods(all.samples),
                             .bytes_per_s = per_second(rs_both_periods(all.bytes), duration_ns)};
    for (uint32_t i = 0; i < count; i++)
        add_site(context, &store->largest[i], list);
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
