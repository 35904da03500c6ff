/* The wrapped native methods and their counts, by name. Entries and wrappers last as long as the process,
 * since a thread may be inside one; they are used again when the same method is wrapped again.
 * Any thread may call these: they take a lock, and do not call the JVM. */
#pragma once

#include "jni/wrap.h"
#include "snapshot/snapshot.h"

/* Counting starts from zero for the methods that match now and did not before, and stops for the rest. */
void rs_natives_select(const char *pattern);
bool rs_natives_selected(const char *name);

/* The wrapper for a request that has its descriptor, is_static and target; NULL if none can be made. */
void *rs_natives_wrap(const char *name, rs_wrap_request request);

/* What a wrapper calls; NULL if the code is not a wrapper for this name. */
void *rs_natives_target(const char *name, const void *code);

/* Records that a selected method runs unwrapped, so that its figures are unknown. The reason must last. */
void rs_natives_missed(const char *name, const char *reason);

/* Whether any wrapper was ever made. */
bool rs_natives_any(void);

/* Fills the snapshot's rows; false if selected methods had to be left out. Only for the agent's thread. */
bool rs_natives_digest(rs_snapshot *snapshot);
