/* Finds the live class loaders that are copies of one another, as reloading an application leaves them. */
#pragma once

#include "mark/mark.h"

/* After a pass. A loader that defines a class which no other defines is an application of its own, and does
 * not count, whatever libraries it has in common with others. False if memory ran out. */
bool rs_find_repeated_loaders(const rs_mark *mark, rs_repeated_loaders *found);
