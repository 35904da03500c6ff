/* Where a pass begins, and how it goes on from one rank to the next: the sure roots, then stacks, soft and
 * final references, and last what only looks like a reference. */
#pragma once

#include "mark/mark.h"

/* A root visitor whose argument is a worker, for sure roots. */
bool rs_mark_root(const rs_root *root, void *worker);

/* Takes the roots of a unit of classes that has been reached. */
void rs_mark_unit(rs_worker *worker, uint32_t unit);

/* With the queues idle, and by one worker alone: takes up the lowest rank that has work, unless that is the
 * given one or higher. Returns whether it did. The other workers may take packets as soon as there are any.
 */
bool rs_mark_advance(rs_worker *worker, uint16_t below_rank);

/* With the queues idle: changes the rank for which what is reached from now on counts. */
void rs_mark_set_rank(rs_mark *mark, uint16_t rank);
