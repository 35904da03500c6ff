#include "sampling/pairs.h"

#include "arch/cache_line.h"
#include "os/clock.h"

/* CPU timers fire at the kernel's tick, which most kernels give to all CPUs at once. */
#define SAME_TICK_NS (RS_MS / 4)
#define SHORTEST_REACH_NS (2 * RS_MS)
#define LONGEST_REACH_NS (5 * RS_MS)
/* An older sample says nothing about who uses the line now. */
#define RECENT_NS (5 * RS_SECOND)

/* Two running threads are never sampled more than half a period apart. */
static uint64_t reach_of(uint64_t period_ns) {
    uint64_t half = period_ns / 2;
    return SAME_TICK_NS + (half < SHORTEST_REACH_NS  ? SHORTEST_REACH_NS
                           : half > LONGEST_REACH_NS ? LONGEST_REACH_NS
                                                     : half);
}

void rs_pair_up(rs_pairing *pairing, rs_sample *sample, uintptr_t object, uint64_t time_ns,
                uint64_t period_ns) {
    unsigned line_bytes = rs_cache_line_bytes();
    uintptr_t line = sample->address / line_bytes;
    rs_recent_sample *last = &pairing->lines[(line * UINT64_C(0x9E3779B97F4A7C15) >> 32) % RS_RECENT_LINES];
    uint64_t gap_ns = time_ns > last->time_ns ? time_ns - last->time_ns : last->time_ns - time_ns;
    bool seen = last->address / line_bytes == line && last->epoch == sample->epoch && gap_ns <= RECENT_NS;
    bool written = sample->write || (seen && last->written);
    bool from_elsewhere = seen && last->thread != sample->thread && last->cpu != sample->cpu;
    sample->contested = from_elsewhere && written;
    if (from_elsewhere && gap_ns <= (sample->sparse ? SAME_TICK_NS : reach_of(period_ns))) {
        sample->partner = (rs_partner){.thread = last->thread,
                                       .class_name = last->class_name,
                                       .line_offset = (uint8_t)(last->address % line_bytes),
                                       .bytes = last->bytes};
        sample->instant = gap_ns <= SAME_TICK_NS;
        sample->other_object = object && last->object && object != last->object;
    }
    *last = (rs_recent_sample){sample->address,    object,         time_ns,
                               sample->epoch,      sample->thread, sample->cpu,
                               sample->class_name, sample->bytes,  written};
}
