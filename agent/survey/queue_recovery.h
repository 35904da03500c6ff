/* A concurrent queue unlinks a node by pointing it at itself. A survey that reads the head, and comes to the
 * node after the consumer has taken it, has lost all of the queue behind it. So the survey follows each
 * linked queue when it has nothing else to do, and in the other order: it copies the memory from the head
 * onwards, and only then reads the head. The node that it gets was still linked when it was copied. Nothing
 * is guessed. */
#pragma once

#include "survey/repair.h"

/* Follows the noted slots of linked queues, from *next on, each to its end. Returns whether there were any.
 * Sets *lost if a consumer kept ahead of the survey in a queue that is long enough to have grown old. */
bool rs_follow_queues(rs_mark *mark, rs_damage *damage, size_t *next, bool *lost);
