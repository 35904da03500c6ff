/* How many objects have a holder's field, how many entries they have, and which of them retain most. */
#pragma once

#include "hotspot/marking.h"
#include "mark/retention.h"

/* For holders that are in the order of the retention's list. False if memory has run out. */
bool rs_summarise_instances(rs_holders *holders, const rs_marking *marking, const rs_retention *retention);
