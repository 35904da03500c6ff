/* What the loop can ask of the allocations stage beyond its hooks. */
#pragma once

#include "snapshot/stage.h"

/* Samples afresh, and stops by itself after the time. Returns at once: NULL, or why it cannot. */
const char *rs_allocations_now(rs_context *context, uint64_t duration_ns);
