#include "placement/locator.h"

#include "advice/demand.h"
#include "os/memory.h"
#include "os/pages.h"

#include <string.h>

#define PAGES_ASKED 8
#define URGENT_REGIONS 512
#define CALM_REGIONS 8

bool rs_locate_region(const rs_demand *demand, uint8_t *pages, uint32_t region) {
    const rs_topology *topology = demand->topology;
    const rs_region *entry = &demand->heap->regions[region];
    if (!entry->start || !entry->used)
        return true;
    size_t page_bytes = rs_page_size();
    /* An odd stride meets every node of an interleaved range. */
    uint64_t used_pages = (entry->used + page_bytes - 1) / page_bytes;
    uint64_t stride = used_pages / PAGES_ASKED | 1;
    uintptr_t addresses[PAGES_ASKED] = {0};
    int nodes[PAGES_ASKED];
    size_t count = 0;
    for (uint64_t page = 0; count < PAGES_ASKED && page < used_pages; page += stride)
        addresses[count++] = (entry->start & ~(page_bytes - 1)) + page * page_bytes;
    if (!rs_pages_locate(addresses, count, nodes))
        return false;

    uint8_t found[RS_MAX_NODES] = {0};
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t node = 0; node < topology->node_count; node++) {
            if (topology->nodes[node].id == nodes[i]) {
                found[node]++;
                any = true;
            }
        }
    }
    /* Automatic balancing hides pages for a while, so no answer at all leaves the last one standing. */
    if (any)
        memcpy(pages + (size_t)region * topology->node_count, found, topology->node_count);
    return true;
}

/* There is only one place to be, so the kernel is asked just once, to see that it answers. */
static bool locate_on_one_node(rs_locator *locator, const rs_demand *demand, uint8_t *pages) {
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        const rs_region *entry = &demand->heap->regions[region];
        if (entry->start && entry->used && !locator->answered) {
            locator->answered = rs_locate_region(demand, pages, region);
            if (!locator->answered)
                return false;
        }
        pages[region] = entry->start && entry->used ? PAGES_ASKED : 0;
    }
    return true;
}

bool rs_locate_some(rs_locator *locator, const rs_demand *demand, uint8_t *pages) {
    if (demand->topology->node_count == 1)
        return locate_on_one_node(locator, demand, pages);
    uint32_t count = demand->heap->count;
    size_t nodes = demand->topology->node_count;
    uint32_t budget = URGENT_REGIONS;
    for (uint32_t step = 0, region = locator->urgent_cursor; step < count; step++) {
        region = region + 1 < count ? region + 1 : 0;
        const rs_region *entry = &demand->heap->regions[region];
        if (!entry->used) {
            memset(pages + region * nodes, 0, nodes);
            continue;
        }
        bool urgent = !rs_demand_pages_asked(demand, region) || demand->totals[region];
        if (!urgent || !budget)
            continue;
        budget--;
        locator->urgent_cursor = region;
        if (!rs_locate_region(demand, pages, region))
            return false;
    }
    for (uint32_t step = 0; count && step < CALM_REGIONS; step++) {
        locator->calm_cursor = (locator->calm_cursor + 1) % count;
        if (!rs_locate_region(demand, pages, locator->calm_cursor))
            return false;
    }
    return true;
}
