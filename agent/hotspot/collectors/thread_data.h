/* The collectors copy their phase or colour into every JavaThread, for the barriers to test. A phase is read
 * from the agent's own thread. Private to hotspot/. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Where a JavaThread's data for the collector begins; -1 for a release in which that is not known. */
ptrdiff_t rs_thread_data_offset(int release);

/* Names the JavaThread to read, which must live until it is replaced; 0 for none. */
void rs_thread_data_watch(uintptr_t thread);

/* 0 without a thread, or for a negative offset. On any thread. */
uint8_t rs_thread_data_byte(ptrdiff_t offset);
