/* The roots that can be read without the JVM's help. Everything here uses safe reads unless it says so, and
 * gives up-to-date addresses as long as the heap is settled. */
#pragma once

#include "hotspot/stacks.h"

#include <jni.h>

/* Visits all the roots but those of listed classes: either the sure ones that the JVM has not reported, or
 * those that are guessed, of which many point at no object. The JVM's report is incomplete, so there are
 * guesses even with it. A thread's roots have its JavaThread as their owner. A scan may ask several times in
 * its safepoint. */
void rs_visit_roots(const rs_root_query *query, bool guessed, rs_root_visitor *visitor, void *argument);

/* Finds the JVM's tables by a global reference of the caller's. Returns whether every set of roots can be
 * read. */
bool rs_roots_open(jobject global);
