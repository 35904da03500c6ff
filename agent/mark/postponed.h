/* Objects that lead to others at a later rank: references, and stack chunks whose frames have to be guessed.
 * A heap may have millions, so none gets an entry in a list. Each is noted in a bitmap like the marks, and
 * its bin notes the rank. At that rank the object is read again. */
#pragma once

#include "mark/marks.h"

/* Any worker may call it, for RS_RANK_THREAD_LOCALS, or a rank from RS_RANK_SOFT on that has a name. */
void rs_postpone(rs_mark *mark, uint64_t position, uint16_t rank);

/* With the queues idle: the lowest rank that anything waits for, or RS_RANK_END. */
uint16_t rs_postponed_rank(const rs_mark *mark);
/* Likewise: queues the bins in which something waits for the present rank. */
void rs_queue_postponed(rs_worker *worker);

/* It postpones again what is not yet due. */
typedef void rs_resume(rs_worker *worker, uint64_t position, const rs_object_view *object);

/* Does the work of such a packet. */
void rs_resume_postponed(rs_worker *worker, size_t bin, rs_resume *resume);
