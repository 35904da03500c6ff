#include "advice/cost.h"

#include "advice/demand.h"

#include <string.h>

double rs_load_weight(const rs_topology *topology) {
    double extra = 0;
    for (uint32_t from = 0; from < topology->home_count; from++) {
        for (uint32_t to = 0; to < topology->home_count; to++)
            extra += topology->distance[topology->homes[from]][topology->homes[to]] - RS_LOCAL_DISTANCE;
    }
    return extra / RS_LOCAL_DISTANCE / (topology->home_count * topology->home_count) / 2;
}

bool rs_plan_moves(const rs_demand *demand, uint32_t region, uint8_t place) {
    const rs_topology *topology = demand->topology;
    if (place == RS_STAY)
        return false;
    uint32_t asked = rs_demand_pages_asked(demand, region);
    if (!asked)
        return place != RS_SPREAD && topology->home_count > 1;
    const uint8_t *pages = rs_demand_pages(demand, region);
    if (place == RS_SPREAD && topology->home_count > 1)
        return rs_dominates(topology, pages[rs_demand_present(demand, region)], asked);
    return pages[place == RS_SPREAD ? topology->homes[0] : place] < asked;
}

/* The part of a region's pages that each node would hold. */
static void shares_at(const rs_demand *demand, uint32_t region, uint8_t place, double *shares) {
    const rs_topology *topology = demand->topology;
    memset(shares, 0, topology->node_count * sizeof *shares);
    uint32_t asked = place == RS_STAY ? rs_demand_pages_asked(demand, region) : 0;
    if (asked) {
        const uint8_t *pages = rs_demand_pages(demand, region);
        double each = 1.0 / asked;
        for (uint32_t node = 0; node < topology->node_count; node++)
            shares[node] = pages[node] * each;
    } else if (place == RS_STAY || place == RS_SPREAD) {
        double each = 1.0 / topology->home_count;
        for (uint32_t i = 0; i < topology->home_count; i++)
            shares[topology->homes[i]] = each;
    } else {
        shares[place] = 1;
    }
}

/* What a plan comes to, summed over the regions. */
typedef struct tally {
    double flow[RS_MAX_NODES][RS_MAX_NODES]; /* samples by the node that serves them, then by their CPU's */
    double moved_regions;
    uint32_t moves;
} tally;

static void add_region(tally *sum, const rs_demand *demand, uint32_t region, uint8_t place) {
    uint32_t nodes = demand->topology->node_count;
    bool moves = rs_plan_moves(demand, region, place);
    if (!moves && !demand->totals[region])
        return;
    double present[RS_MAX_NODES];
    double planned[RS_MAX_NODES];
    shares_at(demand, region, RS_STAY, present);
    if (moves) {
        shares_at(demand, region, place, planned);
        sum->moves++;
        for (uint32_t node = 0; node < nodes; node++)
            sum->moved_regions += planned[node] > present[node] ? planned[node] - present[node] : 0;
    }
    const double *shares = moves ? planned : present;
    const uint32_t *row = rs_demand_row(demand, region);
    for (uint32_t to = 0; to < nodes && demand->totals[region]; to++) {
        for (uint32_t from = 0; from < nodes && shares[to] > 0; from++)
            sum->flow[to][from] += shares[to] * row[from];
    }
}

rs_score rs_plan_score(const rs_demand *demand, const uint8_t *plan, double horizon) {
    const rs_topology *topology = demand->topology;
    tally sum = {0};
    for (uint32_t region = 0; region < demand->heap->count; region++)
        add_region(&sum, demand, region, plan ? plan[region] : RS_STAY);

    rs_score score = {.moves = sum.moves};
    double squares = 0;
    for (uint32_t to = 0; to < topology->node_count; to++) {
        double load = 0;
        for (uint32_t from = 0; from < topology->node_count; from++) {
            double share = sum.flow[to][from] / (double)demand->total;
            load += share;
            score.cost += share * topology->distance[from][to] / RS_LOCAL_DISTANCE;
            score.remote_share += topology->nodes[from].home == to ? 0 : share;
        }
        squares += load * load;
        if (load > score.busiest_share)
            score.busiest_share = load;
    }
    double homes = topology->home_count;
    if (homes > 1 && homes * squares > 1)
        score.cost += rs_load_weight(topology) * (homes * squares - 1) / (homes - 1);
    score.cost +=
        RS_MOVE_CHARGE * sum.moved_regions * (double)demand->heap->region_bytes / (1 << 20) / horizon;
    return score;
}
