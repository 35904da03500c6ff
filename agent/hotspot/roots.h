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

/* Visits all the roots but those of classes and those that the JVM has reported: either the sure ones, or
 * those that are guessed, of which many point at no object. A thread's roots have its JavaThread as their
 * owner. A scan may ask several times in its safepoint. */
void rs_visit_roots(const rs_root_query *query, bool guessed, rs_root_visitor *visitor, void *argument);

/* Whether a scan can do without the JVM's report, and guess at the stacks. */
bool rs_can_guess_roots(void);

/* About how many Java frames all threads have, erring upwards. It reads a little of each thread. */
uint64_t rs_frame_count(void);

/* Finds the JVM's tables by a global reference of the caller's. Returns whether JNI's globals and the threads
 * can be read; a JVM that keeps its own globals out of sight only has none to visit. */
bool rs_roots_open(jobject global);

void rs_roots_of_jni(rs_address_visitor *visitor, void *argument);
void rs_roots_of_jvm(rs_address_visitor *visitor, void *argument);

bool rs_stacks_open(void);
uint32_t rs_thread_count(void);

/* Each thread's object and handles, and every word of its stack that could be a reference: many are not.
 * It leaves out one JavaThread, unless that is 0. */
void rs_roots_of_threads(uintptr_t except, bool guessed, rs_root_visitor *visitor, void *argument);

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

/* Visits each heap address that some part of a word of a stack could stand for. */
bool rs_visit_stack_word(uintptr_t word, bool careful, rs_address_visitor *visitor, void *argument);

/* Where a class keeps its mirror and its resolved constants; 0 for none.
 * The places can be read plainly for as long as the class is loaded. */
void rs_class_root_slots(uintptr_t klass, uintptr_t slots[2]);

/* The same number for all the classes that the JVM unloads together; 0 if it cannot be told. */
uintptr_t rs_class_owner(uintptr_t klass);

/* The object that a place outside the heap refers to, or 0. */
uintptr_t rs_root_at(uintptr_t slot, bool careful);

/* Visits a JavaThread's or JDK 8's global chain of JNI handle blocks. */
bool rs_visit_handle_blocks(uintptr_t block, rs_address_visitor *visitor, void *argument);
