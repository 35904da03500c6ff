/* The marker's loop. Nearly all its time is waiting for memory, so it runs as a pipeline: objects are fetched
 * while earlier ones are scanned, and the marks of their references while later ones are. */
#pragma once

#include "mark/mark.h"

/* Does the work of a packet, and pushes all that it leads to. */
void rs_mark_packet(rs_worker *worker, uint64_t packet);

/* In a survey: follows one reference, and scans its target at once from the copies that the cache has now. */
void rs_mark_from_slot(rs_worker *worker, uint64_t slot, uint64_t position, uint32_t label);
