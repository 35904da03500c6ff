/* The metaspace, from the JVM's own lists of the ranges that it has reserved for it. The JVM's counters would
 * not do: they change only at a collection, and -XX:-UsePerfData takes them away. For the agent's thread. */
#pragma once

#include "snapshot/memory.h"

/* Searches for the lists, which takes some milliseconds. False until it has found them. */
bool rs_metaspace_open(int release);

/* -XX:MaxMetaspaceSize, or RS_UNKNOWN. */
int64_t rs_metaspace_limit(void);

/* The committed bytes, which are what the JVM's limits apply to, and the nearer of those limits. Two reads.
 */
rs_gauge rs_metaspace_gauge(void);

void rs_metaspace_visit(rs_part_visitor *visitor, void *argument);
