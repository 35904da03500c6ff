/* Help for a pattern that selects nothing. */
#pragma once

#include "snapshot/threads.h"

/* Fills threads->near with the threads whose names come nearest to the pattern, one for each name. */
void rs_find_near_names(rs_threads *threads);
