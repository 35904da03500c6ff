/* From the window's samples to the snapshot's tables. Without memory a table comes out empty. */
#pragma once

#include "sampling/window.h"
#include "snapshot/access.h"
#include "snapshot/threads.h"

/* The totals, each thread's samples, and the two touch tables; the caller frees these three lists in the end.
 * Threads that have ended are in the totals, and are summed apart. */
void rs_summarise_touches(const rs_window *window, const rs_threads *threads, rs_access *access);

typedef enum rs_subject { RS_BY_FIELD, RS_BY_CLASS, RS_BY_REGION } rs_subject;

/* The list points into names. */
void rs_summarise_hot(const rs_window *window, const rs_names *names, rs_subject subject, rs_hot_list *list);
