#include "doze.h"

#include "access/sampler.h"
#include "hotspot/heap.h"
#include "os/clock.h"
#include "publish/publish.h"

#define QUIET_NS (5 * RS_SECOND)

bool rs_dozing(rs_doze *doze, uint64_t now_ns) {
    uint64_t activity = rs_sampler_count() + rs_heap_pause_count() + rs_publish_news();
    if (activity != doze->activity || !doze->active_ns)
        *doze = (rs_doze){activity, now_ns};
    return now_ns - doze->active_ns >= QUIET_NS;
}
