/* The placement policies: each is a pure function from a home × region table to a plan. */
#pragma once

#include "snapshot/placement.h"

/* Whether this lower-case name is a policy's. "auto" is not one. */
bool rs_policy_exists(const char *name);

/* The policy of that name, or RS_POLICY_COUNT. */
rs_policy rs_policy_named(const char *name);
const char *rs_policy_name(rs_policy policy);

/* Writes for each region a node's index, RS_SPREAD or RS_STAY. Only homes are ever named. */
void rs_policy_plan(rs_policy policy, const rs_demand *demand, uint8_t *plan);
