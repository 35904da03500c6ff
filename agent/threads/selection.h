/* Which threads are selected. threads= decides by name, and a thread overrules that for itself through the
 * Java API. Both filters stay mapped for the life of the process, so Java may keep a direct buffer over a
 * byte. A thread's bytes are cleared when it ends, and all of them when the agent stops. */
#pragma once

#include "threads/filter.h"

/* What a thread stores in its byte of rs_chosen_threads. A byte that is still 0 acts as RS_CHOICE_BY_NAME. */
enum { RS_CHOICE_BY_NAME = 1, RS_CHOICE_SELECTED = 2, RS_CHOICE_DESELECTED = 3 };

extern rs_filter rs_named_threads;
extern rs_filter rs_chosen_threads;

/* Safe in a signal handler. */
static inline bool rs_thread_selected(int32_t tid) {
    uint8_t choice = rs_filter_get(&rs_chosen_threads, tid);
    return choice <= RS_CHOICE_BY_NAME ? rs_filter_accept(&rs_named_threads, tid)
                                       : choice == RS_CHOICE_SELECTED;
}

/* The calls below take the registry's lock for a moment, and work on any thread. */

/* A thread calls this once, before it first stores a choice. It starts the thread's timer, and returns its
 * byte; NULL if the agent has never had a filter. */
_Atomic uint8_t *rs_thread_enlist(int32_t tid);

/* The Java name of a thread that runs, or ended a moment ago. False if it is not known. */
bool rs_thread_name(int32_t tid, char *name, size_t size);

/* Returns the number of selected threads, and writes up to capacity of their ids. */
size_t rs_selected_threads(int32_t *tids, size_t capacity);
