/* The roots in Java threads. All reads are safe ones. Private to hotspot/. */
#pragma once

#include "hotspot/roots.h"

/* Each thread's java.lang.Thread and its like, which are sure. */
bool rs_visit_thread_objects(const rs_root_query *query, rs_root_visitor *visitor, void *argument);

/* Each thread's handles, and the words of its frames that could be references: many are not. */
bool rs_guess_thread_roots(const rs_root_query *query, rs_root_visitor *visitor, void *argument);
