/* The survey: the marker on one low-priority thread beside the running application. It causes no safepoint,
 * takes no lock of the JVM's, and reads the JVM's memory only with safe reads. One runs at a time, and these
 * calls are for the agent's thread. */
#pragma once

#include "snapshot/stage.h"

/* Returns NULL, or why it did not start. */
const char *rs_survey_start(rs_context *context);

bool rs_survey_running(void);

/* If the survey has ended: puts what it found in the snapshot, frees it, and gives the CPU time that it took.
 */
bool rs_survey_collect(rs_snapshot *snapshot, uint64_t *cpu_ns);

/* Makes a running survey give up, and waits for it. */
void rs_survey_cancel(void);

/* The same without waiting, on any thread. */
void rs_survey_interrupt(void);
