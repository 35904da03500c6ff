/* Counts the objects that the marker's loop does not, and takes out again those whose labels have changed. */
#pragma once

#include "mark/objects.h"

/* Counts an object of any size and kind. */
void rs_count_object(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label);

/* Takes the objects whose labels have changed out of the totals of their old ones. A survey that a pause has
 * interrupted keeps the rest for later. */
void rs_uncount_relabelled(rs_worker *worker);
