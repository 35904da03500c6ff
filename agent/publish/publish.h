/* Snapshot to counters: the live file, the mirror and the kept copy. Only the agent's thread calls these.
 * None can fail: an output that does not work says why, and is tried again. */
#pragma once

#include "publish/run.h"

/* From RS_ON_DIGEST on, every table is brought up to date; from RS_ON_REQUEST on, every output too. */
typedef enum rs_occasion {
    RS_ON_REFRESH,
    RS_ON_DIGEST,
    RS_ON_REQUEST,
    RS_ON_OUT_OF_MEMORY,
    RS_ON_STOP,
    RS_ON_EXIT
} rs_occasion;

/* After the stages have started. The files appear at the first rs_publish. */
void rs_publish_open(rs_context *context, rs_options_writer *write_options);
/* Takes up the file= option. */
void rs_publish_keep(rs_context *context);
void rs_publish(rs_context *context, rs_occasion occasion);
/* Rises with each publication in which the application, and not just the clock, shows. */
uint64_t rs_publish_news(void);

/* The used bytes after a collection at which the kept copy is renewed at once; UINT64_MAX without a copy. */
uint64_t rs_publish_alarm_bytes(const rs_snapshot *snapshot);

/* The control file lives and moves with the counter file; -1 while there is none. */
int rs_publish_control_fd(void);
void rs_publish_close(void);
