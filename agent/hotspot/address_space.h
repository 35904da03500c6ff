/* The ranges of addresses that the JVM keeps for each of its purposes. For the agent's thread. */
#pragma once

#include "snapshot/jvm.h"
#include "snapshot/memory.h"

/* Finds those that never move. It takes some milliseconds, once. */
void rs_address_space_open(const rs_jvm *jvm);

/* Visits them, and the metaspace and the Java threads' stacks as they are now. They may overlap. */
void rs_address_space_visit(rs_part_visitor *visitor, void *argument);
