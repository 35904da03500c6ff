/* The access that the agent finds for an interrupt in a listing. Its address is 0 if there is none. */
#pragma once

#include "arch/address.h"

static inline rs_use listing_use(const rs_listing *listing, const rs_cpu_state *state, bool java,
                                 bool (*wanted)(uintptr_t address)) {
    rs_trace trace;
    rs_use use = {0};
    do
        rs_trace_build(listing, use.turns, &trace);
    while (!rs_find_use(&trace, state, java, wanted, &use) && use.turns);
    return use;
}
