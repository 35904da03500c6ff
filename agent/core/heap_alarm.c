#include "core/heap_alarm.h"

#include "core/mailbox.h"
#include "hotspot/heap.h"

static _Atomic uint64_t alarm_bytes = RS_NO_ALARM;

void rs_heap_alarm_set(uint64_t used_bytes) {
    alarm_bytes = used_bytes;
}

void rs_heap_alarm_check(void) {
    uint64_t limit = alarm_bytes;
    if (limit == RS_NO_ALARM || rs_heap_used_bytes() < limit)
        return;
    alarm_bytes = RS_NO_ALARM;
    rs_mailbox_ask_for_refresh();
}
