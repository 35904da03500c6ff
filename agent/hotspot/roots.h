/* The roots that can be read without the JVM's help. Everything here uses safe reads unless it says so, and
 * gives up-to-date addresses as long as the heap is settled. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns false to end the visit. */
typedef bool rs_root_visitor(uintptr_t address, void *argument);

/* Finds the JVM's tables by a global reference of the caller's. Returns whether JNI's globals and the threads
 * can be read; a JVM that keeps its own globals out of sight only has none to visit. */
bool rs_roots_open(jobject global);

void rs_roots_of_jni(rs_root_visitor *visitor, void *argument);
void rs_roots_of_jvm(rs_root_visitor *visitor, void *argument);

bool rs_stacks_open(void);
uint32_t rs_thread_count(void);

/* Each thread's object and handles, and every word of its stack that could be a reference: many are not.
 * It leaves out one JavaThread, unless that is 0. */
void rs_roots_of_threads(uintptr_t except, rs_root_visitor *visitor, void *argument);

/* Visits each heap address that some part of a word of a stack could stand for. */
bool rs_visit_stack_word(uintptr_t word, bool careful, rs_root_visitor *visitor, void *argument);

/* Where a class keeps its mirror and its resolved constants; 0 for none.
 * The places can be read plainly for as long as the class is loaded. */
void rs_class_root_slots(uintptr_t klass, uintptr_t slots[2]);

/* The same number for all the classes that the JVM unloads together; 0 if it cannot be told. */
uintptr_t rs_class_owner(uintptr_t klass);

/* The object that a place outside the heap refers to, or 0. */
uintptr_t rs_root_at(uintptr_t slot, bool careful);

/* Visits a JavaThread's or JDK 8's global chain of JNI handle blocks. */
bool rs_visit_handle_blocks(uintptr_t block, rs_root_visitor *visitor, void *argument);
