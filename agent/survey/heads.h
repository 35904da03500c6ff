/* Follows the heads of lists that move. A queue cuts off the node that it has handed out, and a future lets
 * go of what waited for it. A survey that has read the head's slot, and comes to the node after that, has
 * lost all that lay behind it.
 *
 * So when it has nothing else to do it reads the watched slots again: see mark/watched.h. Where one has
 * changed and its old target leads nowhere, it follows the new one with no time between: it copies the memory
 * at the head, only then reads the slot, and scans from that copy. Nothing is guessed. */
#pragma once

#include "survey/repair.h"

typedef struct rs_heads {
    uint16_t round;   /* each slot is looked at once in each */
    bool lost;        /* the application kept ahead of the survey, in a list long enough to have grown old */
    bool found_class; /* not all instances of a class that has such a head were watched; now they are */
} rs_heads;

/* With the queues idle. Returns whether it followed any. */
bool rs_follow_heads(rs_tracer *tracer, rs_heads *heads);
