/* What threads keep, in the two passes that measure holders.
 *
 * - The fields of a running thread's object count for its pool, which is a holder like any field.
 * - A worker's way back to its executor is a passing one, like its stack: see sets.h.
 * - A thread-local value counts for the field that has its ThreadLocal. */
#pragma once

#include "mark/slots.h"

/* The label that the fields of a Thread object start from. */
uint32_t rs_label_in_thread(rs_worker *worker, const rs_object_view *thread, uint32_t label);

/* Follows a field of a Thread object, or one that serves, when its turn has come. */
void rs_follow_thread_field(rs_worker *worker, uint64_t slot, uint64_t target, uint32_t label,
                            uint32_t field);

/* The field that refers to a ThreadLocal; 0 if it is not marked yet, or no one field does. */
uint32_t rs_field_of_thread_local(rs_mark *mark, uint64_t position);

/* The offset of the value in an entry of a thread's map of locals, where that is to wait for
 * RS_RANK_THREAD_LOCALS; otherwise 0. */
static inline uint32_t rs_local_value_offset(const rs_mark *mark, const rs_class *class) {
    return class->role == RS_ROLE_LOCAL_ENTRY && mark->pass != RS_PASS_PLAIN
               ? mark->classes.infos[class->id].traits.offsets[RS_LOCAL_VALUE]
               : 0;
}
