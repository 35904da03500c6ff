/* The header, words and matrix rows again, in the JVM's own hsperfdata, where jcmd and jstat find them by
 * pid. The JVM never frees a counter, so they are made once and serve every later start of the agent. */
#pragma once

#include "publish/publish.h"

/* Only in Agent_OnLoad: later the JVM has sized its counter memory. */
void rs_mirror_make_room(jvmtiEnv *jvmti);

void rs_mirror_open(const rs_context *context);
/* Follows the mirror= option. That memory is a file on disk, so only changed values are stored, and only at
 * a digest or after a scan. */
void rs_mirror_update(rs_context *context, const char *path, rs_occasion occasion);
/* Empties the counters, so that nobody takes old figures for present ones. */
void rs_mirror_withdraw(void);
