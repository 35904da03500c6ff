/* Finds the threads that wait for memory while a critical section stays open. */
#pragma once

#include "snapshot/stage.h"

/* Fills the stalled fields of the snapshot's pins. It stops no thread, but costs system calls for each, so it
 * is only for when a section has been open for long. */
void rs_find_stalled_threads(rs_context *context);
