/* Keeps the history, and its rise, up with a snapshot. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* Takes in a new marking, and between markings what the collector's own figures prove. */
void rs_history_follow(rs_snapshot *snapshot);
