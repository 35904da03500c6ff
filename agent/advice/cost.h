/* The cost model. A plan's cost per sample has three terms:
 *   distance  the mean distance from a sample's CPU to its page, where local is 1;
 *   load      0 if all homes serve equal shares, rising with the square of the imbalance;
 *   moves     a charge for each MiB that changes nodes, shared out over the samples that it has to serve.
 * Pages whose node is not known are taken to lie evenly on all homes. */
#pragma once

#include "snapshot/placement.h"

/* Moving a MiB costs as much as this many local samples. */
#define RS_MOVE_CHARGE 1.0

/* The load term when one home serves everything. It is half of what spreading adds to the distance of
 * purely local accesses, so balance alone never pays for making them remote. */
double rs_load_weight(const rs_topology *topology);

/* Whether giving a region this place would move pages. */
bool rs_plan_moves(const rs_demand *demand, uint32_t region, uint8_t place);

/* Scores a plan, or with NULL things as they are, on a table that is not empty.
 * horizon is the number of samples over which the moves have to pay. */
rs_score rs_plan_score(const rs_demand *demand, const uint8_t *plan, double horizon);
