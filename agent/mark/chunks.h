/* The stack chunks that hold the frames of parked virtual threads. */
#pragma once

#include "mark/slots.h"

/* Follows the references in the frames if the collector has mapped them. Otherwise each word that could be a
 * reference is followed, together with the guessed roots. */
void rs_scan_chunk(rs_scanner *scanner, uint64_t position, const rs_object_view *object, uint32_t label);

/* For one that was postponed. */
void rs_resume_chunk(rs_worker *worker, uint64_t position, const rs_object_view *object);

/* For a slice of a large one's frames. */
void rs_guess_frames(rs_worker *worker, const rs_slice *slice);
