/* The roots in Java threads. All reads are safe ones. */
#pragma once

#include "mark/description.h"
#include "snapshot/memory.h"

typedef struct rs_root_query {
    bool in_safepoint;    /* otherwise the application is running */
    bool reported;        /* the JVM has reported stacks and JNI references in this safepoint */
    uintptr_t own_thread; /* the agent's JavaThread, which holds every class and is no root */
} rs_root_query;

/* Returns whether the JVM describes its threads. All else here needs it. */
bool rs_stacks_open(void);

uint32_t rs_thread_count(void);

/* The range of each Java thread's stack. */
void rs_visit_stack_ranges(rs_part_visitor *visitor, void *argument);

/* The JVM's Methods on the stack of the calling thread, which is inside the JVM: innermost first. Returns
 * their number. One caller at a time. */
uint32_t rs_own_methods(uintptr_t thread, uintptr_t *methods, uint32_t most);

/* About how many Java frames all threads have, inlined ones included. It reads a little of each stack. */
uint64_t rs_frame_count(void);

/* Each thread's java.lang.Thread and its like, which are sure. */
bool rs_visit_thread_objects(const rs_root_query *query, rs_root_visitor *visitor, void *argument);

/* Each thread's handles, and the words of its frames that could be references: many are not. */
bool rs_guess_thread_roots(const rs_root_query *query, rs_root_visitor *visitor, void *argument);
