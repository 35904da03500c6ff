/* Shenandoah slows the threads that allocate when a cycle falls behind. Each thread sums its own waits, and
 * the collector zeroes the sums when a cycle ends. Private to hotspot/. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False if the JVM paces its threads and their sums cannot be read. */
bool rs_pacing_open(int release);

/* At the end of each pause. began_ns is when that pause began, and in_cycle whether a cycle was under way. */
void rs_pacing_note_pause(uint64_t began_ns, bool in_cycle);

/* The waits of the thread that each cycle slowed most, summed up to the last pause. On any thread. */
uint64_t rs_pacing_total_ns(void);
