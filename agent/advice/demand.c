#include "advice/demand.h"

#include <stdlib.h>
#include <string.h>

/* Matrix cells that one call of rs_demand_lean reads: about a millisecond. */
#define LEAN_CELLS 200000

bool rs_demand_init(rs_demand *demand, const rs_topology *topology, const rs_heap *heap, const uint8_t *pages,
                    const uint8_t *lean) {
    *demand = (rs_demand){.topology = topology, .heap = heap, .pages = pages, .lean = lean};
    demand->samples = calloc((size_t)RS_MAX_REGIONS * topology->node_count, sizeof *demand->samples);
    demand->totals = calloc(RS_MAX_REGIONS, sizeof *demand->totals);
    return demand->samples && demand->totals;
}

void rs_demand_free(rs_demand *demand) {
    free(demand->samples);
    free(demand->totals);
    *demand = (rs_demand){0};
}

void rs_demand_add(rs_demand *demand, const rs_touch *touches, uint32_t count) {
    const rs_topology *topology = demand->topology;
    for (uint32_t i = 0; i < count; i++) {
        const rs_touch *touch = &touches[i];
        uint8_t node = touch->cpu < RS_MAX_IDS ? topology->cpu_node[touch->cpu] : RS_NO_PLACE;
        if (node == RS_NO_PLACE || touch->region >= demand->heap->count ||
            !rs_region_placeable(&demand->heap->regions[touch->region]))
            continue;
        demand->samples[(size_t)touch->region * topology->node_count + node] += touch->samples;
        demand->totals[touch->region] += touch->samples;
        demand->total += touch->samples;
    }
}

void rs_demand_drop(rs_demand *demand, uint32_t region) {
    if (!demand->totals[region])
        return;
    size_t nodes = demand->topology->node_count;
    memset(demand->samples + region * nodes, 0, nodes * sizeof *demand->samples);
    demand->total -= demand->totals[region];
    demand->totals[region] = 0;
}

void rs_demand_clear(rs_demand *demand) {
    for (uint32_t region = 0; demand->total && region < RS_MAX_REGIONS; region++)
        rs_demand_drop(demand, region);
}

/* Sets the first node_count votes: a node without memory votes for its home. */
static void count_votes(const rs_demand *demand, uint32_t region, double *votes) {
    const rs_topology *topology = demand->topology;
    const uint32_t *row = rs_demand_row(demand, region);
    memset(votes, 0, topology->node_count * sizeof *votes);
    for (uint32_t node = 0; node < topology->node_count; node++)
        votes[topology->nodes[node].home] += row[node];
}

static uint8_t winner(const rs_demand *demand, uint32_t region, const double *votes) {
    const rs_topology *topology = demand->topology;
    const uint8_t *pages = rs_demand_pages(demand, region);
    uint8_t best = topology->homes[0];
    for (uint32_t i = 1; i < topology->home_count; i++) {
        uint8_t home = topology->homes[i];
        if (votes[home] > votes[best] || (votes[home] >= votes[best] && pages[home] > pages[best]))
            best = home;
    }
    return best;
}

uint8_t rs_demand_hottest(const rs_demand *demand, uint32_t region, uint32_t *samples) {
    double votes[RS_MAX_NODES];
    count_votes(demand, region, votes);
    uint8_t best = winner(demand, region, votes);
    *samples = (uint32_t)votes[best];
    return best;
}

uint8_t rs_demand_present(const rs_demand *demand, uint32_t region) {
    const uint8_t *pages = rs_demand_pages(demand, region);
    uint8_t best = 0;
    for (uint32_t node = 1; node < demand->topology->node_count; node++) {
        if (pages[node] > pages[best])
            best = (uint8_t)node;
    }
    return pages[best] ? best : RS_NO_PLACE;
}

/* References stand in for the samples that a region lacks. Those from a region without a clear home count
 * for nobody, so a region that only cold ones point into stays. */
static uint8_t lean_of(const rs_demand *demand, const rs_references *references, const uint8_t *clear_homes,
                       uint32_t region, uint64_t *cells) {
    const rs_topology *topology = demand->topology;
    uint64_t inbound[RS_MAX_NODES] = {0};
    uint64_t all = 0;
    for (rs_row row = rs_row_open(references, region); rs_row_next(&row); ++*cells) {
        if (row.from == region)
            continue;
        all += row.count;
        if (clear_homes[row.from] != RS_NO_PLACE)
            inbound[clear_homes[row.from]] += row.count;
    }
    if (!all)
        return RS_STAY;
    double votes[RS_MAX_NODES];
    count_votes(demand, region, votes);
    double lacking = RS_FIRM_SAMPLES - demand->totals[region];
    for (uint32_t i = 0; i < topology->home_count; i++)
        votes[topology->homes[i]] += lacking * (double)inbound[topology->homes[i]] / (double)all;
    uint8_t best = winner(demand, region, votes);
    return inbound[best] && rs_dominates(topology, votes[best], RS_FIRM_SAMPLES) ? best : RS_STAY;
}

uint32_t rs_demand_lean(const rs_demand *demand, const rs_references *references, uint8_t *lean,
                        uint32_t from) {
    uint32_t count = demand->heap->count;
    uint8_t clear_homes[RS_MAX_REGIONS];
    bool any = false;
    for (uint32_t region = 0; region < count; region++) {
        clear_homes[region] = RS_NO_PLACE;
        if (demand->totals[region] < RS_FIRM_SAMPLES)
            continue;
        uint32_t samples = 0;
        uint8_t home = rs_demand_hottest(demand, region, &samples);
        if (rs_dominates(demand->topology, samples, demand->totals[region])) {
            clear_homes[region] = home;
            any = true;
        }
    }
    if (!any) {
        memset(lean, RS_STAY, count);
        return 0;
    }
    uint64_t cells = 0;
    for (uint32_t region = from; region < count; region++) {
        if (cells >= LEAN_CELLS)
            return region;
        bool thin =
            demand->totals[region] < RS_FIRM_SAMPLES && rs_region_placeable(&demand->heap->regions[region]);
        lean[region] = thin ? lean_of(demand, references, clear_homes, region, &cells) : RS_STAY;
    }
    return 0;
}
