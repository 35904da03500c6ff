/* The objects whose references are not all in the runs of their class: mirrors with their static fields, soft
 * and final references, and the stack chunks that hold the frames of parked virtual threads. */
#pragma once

#include "mark/objects.h"

/* Follows those other references. */
void rs_scan_special(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label);

/* Follows each word of a slice of frames that could be a reference. */
void rs_guess_frames(rs_worker *worker, const rs_slice *slice);

/* In a survey: notes the slots of a linked queue instead of following them. */
void rs_note_queue(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label);
