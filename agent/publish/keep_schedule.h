/* When the copy that file= keeps is renewed. It can run to megabytes, so that is seldom, but at once for
 * what someone would look for after the JVM's death. Pure logic. */
#pragma once

#include "snapshot/snapshot.h"

#define RS_BUSY_KEEP_NS UINT64_C(10000000000)
#define RS_QUIET_KEEP_NS UINT64_C(30000000000)

/* What the last copy held. A zeroed one stands for no copy. */
typedef struct rs_kept_state {
    uint64_t ns, news;
    uint64_t markings, holders, sampled_ms;
    int64_t used_after_bytes, container_used_bytes;
    struct {
        const char *kind;
        uint64_t key;
    } findings[RS_MAX_FINDINGS];
    uint32_t finding_count;
} rs_kept_state;

/* news rises whenever more than the time has changed. */
void rs_keep_note(rs_kept_state *kept, const rs_snapshot *snapshot, uint64_t news);
bool rs_keep_is_due(const rs_kept_state *kept, const rs_snapshot *snapshot, uint64_t news);

/* Whether the last collection left the heap nearly full. */
bool rs_heap_nearly_full(const rs_snapshot *snapshot);
/* Whether so much of the container's limit is in use that the kernel may soon kill the JVM. */
bool rs_container_nearly_full(const rs_snapshot *snapshot);
/* The used bytes after a collection from which on the copy is out of date. */
uint64_t rs_keep_alarm_bytes(const rs_kept_state *kept, const rs_jvm *jvm);
