/* Watches for OutOfMemoryErrors of every kind. The failing thread describes its own, and posts it to the
 * agent's thread through the mailbox. */
#pragma once

#include "snapshot/stage.h"

/* These four are for the agent's thread. */
void rs_out_of_memory_watch(const rs_context *context);
void rs_out_of_memory_unwatch(const rs_context *context);
/* Whether a thread that runs out of heap waits until the agent has dealt with its error. */
void rs_out_of_memory_hold(bool wanted);
bool rs_out_of_memory_holds(rs_out_of_memory_kind kind);

/* Those that came too soon after another to be posted are counted too. */
uint64_t rs_out_of_memory_count(void);

/* The ResourceExhausted event. */
void JNICALL rs_on_resource_exhausted(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                      const char *description);
