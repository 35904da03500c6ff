/* Builds and reads the home × region table. */
#pragma once

#include "snapshot/access.h"
#include "snapshot/placement.h"
#include "snapshot/scan.h"

/* An empty table. False if there is no memory; it can be freed either way. */
bool rs_demand_init(rs_demand *demand, const rs_topology *topology, const rs_heap *heap, const uint8_t *pages,
                    const uint8_t *lean);
void rs_demand_free(rs_demand *demand);

void rs_demand_add(rs_demand *demand, const rs_touch *touches, uint32_t count);
void rs_demand_drop(rs_demand *demand, uint32_t region);
void rs_demand_clear(rs_demand *demand);

static inline bool rs_region_placeable(const rs_region *region) {
    return region->used && region->kind != RS_KIND_EDEN && region->kind != RS_KIND_SURVIVOR &&
           region->kind != RS_KIND_YOUNG;
}

static inline const uint32_t *rs_demand_row(const rs_demand *demand, uint32_t region) {
    return demand->samples + (size_t)region * demand->topology->node_count;
}

static inline const uint8_t *rs_demand_pages(const rs_demand *demand, uint32_t region) {
    return demand->pages + (size_t)region * demand->topology->node_count;
}

/* 0 if nothing is known of where a region's pages are. */
static inline uint32_t rs_demand_pages_asked(const rs_demand *demand, uint32_t region) {
    const uint8_t *pages = rs_demand_pages(demand, region);
    uint32_t count = 0;
    for (uint32_t node = 0; node < demand->topology->node_count; node++)
        count += pages[node];
    return count;
}

/* The home whose CPUs took most of a region's samples, and how many; a tie goes to the one with its pages. */
uint8_t rs_demand_hottest(const rs_demand *demand, uint32_t region, uint32_t *samples);

/* The node with most of a region's pages, or RS_NO_PLACE if that is not known. */
uint8_t rs_demand_present(const rs_demand *demand, uint32_t region);

/* Whether a home with this part of the whole dominates: (1 + 1/K) / 2 of it, for K homes. */
static inline bool rs_dominates(const rs_topology *topology, double part, double whole) {
    return 2 * part * topology->home_count >= whole * (topology->home_count + 1);
}

/* Renews lean for the regions with too few samples, from the homes of the well-sampled ones that point into
 * them. A dense matrix takes several calls: pass the region that the last one returned, or 0. */
uint32_t rs_demand_lean(const rs_demand *demand, const rs_references *references, uint8_t *lean,
                        uint32_t from);
