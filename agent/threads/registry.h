/* The running Java threads: their names, their place in the filters of selection.h, and their timers.
 * Any thread may call these. None calls the JVM, so the lock is never held across a safepoint. */
#pragma once

#include "snapshot/threads.h"

/* A thread's identity outlives its tid, which the kernel hands out again. Never 0. */
typedef uint32_t rs_serial;

/* False without memory. */
bool rs_registry_open(const char *pattern);
/* Stops the timers, empties the filters, and hands every thread's handle to drop. */
void rs_registry_close(void (*drop)(void *handle, void *argument), void *argument);

void rs_registry_select(const char *pattern);
/* False while the pattern selects every thread or none. */
bool rs_registry_needs_names(void);

/* From now until it is opened again, only a visit finds out that a thread has ended. */
void rs_registry_expect_no_ends(void);
bool rs_registry_ends_unreported(void);
bool rs_registry_has(int32_t tid);

/* Gives each thread that is or may become selected a timer of this period; 0 stops them all. */
void rs_registry_set_period(uint64_t period_ns);

/* Adds a thread; the handle is the caller's way to it. A NULL name is left to its first visit. A thread
 * that is starting replaces any other of its tid, and gets its timer at a visit once it has lived for 10 ms;
 * one that was merely found gives way. These two return a handle that the caller must now drop, or NULL. */
void *rs_registry_add(int32_t tid, void *handle, const char *name, bool starting);
void *rs_registry_remove(int32_t tid);

typedef struct rs_visitor {
    /* Called without the lock. Writes the thread's name, or returns false if it has ended. */
    bool (*look)(void *handle, char name[RS_NAME_SIZE], void *argument);
    void (*drop)(void *handle, void *argument);
    void *argument;
} rs_visitor;

/* Follows renames: visits the threads that are new or were just sampled, and up to others more, in turn.
 * Only the agent's thread calls this. */
void rs_registry_visit(const rs_visitor *visitor, uint32_t others);

/* Writes the name of a sampled thread, which may have just ended. False if it is not known. */
bool rs_registry_sampled(int32_t tid, rs_serial serial, char name[RS_NAME_SIZE]);

/* Brings the list up to date; its revision changes if the list did. False without memory. */
bool rs_registry_list(rs_threads *threads);

/* The number of threads that should have a timer and have none, and the errno of the last failure. */
uint32_t rs_registry_untimed(int *cause);
