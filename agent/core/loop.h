/* The agent's thread: it reads, advises and publishes, and acts on requests, until stop or the JVM's exit. */
#pragma once

#include "snapshot/stage.h"

/* Starts the thread for stages that are loaded and initialised. Until the mailbox closes again, the options
 * and the context's snapshot are that thread's. On failure it says why, and abandons the stages. */
bool rs_loop_start(const rs_context *context, rs_options *options);

/* Whether a debugger holds the thread, so that it would answer nothing. Not beside rs_loop_start. */
bool rs_loop_is_suspended(jvmtiEnv *jvmti);

/* For the VMDeath event: waits until the thread has ended, or for a few seconds if it is stuck. */
void rs_loop_exit(void);
