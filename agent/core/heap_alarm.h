/* Wakes the agent's thread when a pause leaves the heap nearly full: the JVM may be dead by the next refresh.
 */
#pragma once

#include <stdint.h>

#define RS_NO_ALARM UINT64_MAX

/* It rings once, when this many bytes are in use. */
void rs_heap_alarm_set(uint64_t used_bytes);

/* At the end of a pause. */
void rs_heap_alarm_check(void);
