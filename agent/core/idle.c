#include "core/idle.h"

#include "hotspot/heap.h"
#include "os/clock.h"
#include "publish/publish.h"
#include "sampling/sampler.h"

#define QUIET_NS (5 * RS_SECOND)

bool rs_is_idle(rs_idle *idle, uint64_t now_ns) {
    uint64_t activity = rs_sampler_count() + rs_heap_pause_count() + rs_publish_news();
    if (activity != idle->activity || !idle->active_ns)
        *idle = (rs_idle){activity, now_ns};
    return now_ns - idle->active_ns >= QUIET_NS;
}
