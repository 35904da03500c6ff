/* The objects that are not simple enough for the marker's loop: large ones, the first of each class, and
 * those whose references are not all in the runs of their class. Those are mirrors with their static fields,
 * references, and the stack chunks that hold the frames of parked virtual threads. */
#pragma once

#include "mark/objects.h"

/* Counts a black object of the worker's bin, and follows its references. Returns its class, or NULL if there
 * is no object after all or every object of that class has to come here. */
const rs_class *rs_scan_any_object(rs_worker *worker, uint64_t position, uint32_t label);

/* In a survey: follows the references of the black objects from a position to the end of its bin again, and
 * does not count the objects. It leaves out the slices of large arrays. */
void rs_rescan_bin(rs_worker *worker, uint64_t start);

/* For one that was postponed. */
void rs_resume_any_object(rs_worker *worker, uint64_t position, const rs_object_view *object);
