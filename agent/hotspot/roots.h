/* The roots that can be read without the JVM's help. Everything here uses safe reads unless it says so, and
 * gives up-to-date addresses as long as the heap is settled. */
#pragma once

#include "mark/description.h"

#include <jni.h>

typedef struct rs_root_query {
    bool in_safepoint;    /* otherwise the application is running */
    bool reported;        /* the JVM has reported stacks and JNI references in this safepoint */
    uintptr_t own_thread; /* the agent's JavaThread, which holds every class and is no root */
} rs_root_query;

/* Visits all the roots but those of listed classes: either the sure ones that the JVM has not reported, or
 * those that are guessed, of which many point at no object. The JVM's report is incomplete, so there are
 * guesses even with it. A thread's roots have its JavaThread as their owner. A scan may ask several times in
 * its safepoint. */
void rs_visit_roots(const rs_root_query *query, bool guessed, rs_root_visitor *visitor, void *argument);

/* Whether a scan can do without the JVM's report, and guess at the stacks. */
bool rs_can_guess_roots(void);

/* About how many Java frames all threads have, inlined ones included. It reads a little of each stack. */
uint64_t rs_frame_count(void);

/* Finds the JVM's tables by a global reference of the caller's. Returns whether every set of roots can be
 * read. */
bool rs_roots_open(jobject global);

/* The part of that which the two counts need. */
bool rs_stacks_open(void);
uint32_t rs_thread_count(void);

/* An address visitor that hands each address on as a root like the one given. */
typedef struct rs_root_relay {
    rs_root root;
    rs_root_visitor *visitor;
    void *argument;
} rs_root_relay;

static inline bool rs_relay_root(uintptr_t address, void *argument) {
    rs_root_relay *relay = argument;
    relay->root.address = address;
    return relay->visitor(&relay->root, relay->argument);
}
