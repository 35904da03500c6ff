/* Lines long critical sections up with the collector's pauses. All times are in ticks. */
#pragma once

#include "jni/critical.h"

#define RS_TIMELINE_PAUSES 1024
#define RS_TIMELINE_SECTIONS 1024

/* A zeroed one is empty. Any thread may add to it, without a lock; one thread takes from it. All its atomics
 * are sequentially consistent: pause_count publishes pauses, ready publishes a section to the taker, and
 * taken gives the place back to those who add. */
typedef struct rs_timeline {
    _Atomic uint64_t pause_count;
    _Atomic uint64_t pauses[RS_TIMELINE_PAUSES]; /* when the latest ones started */
    uint64_t blamed; /* the latest pause that a section was found to have held up */
    _Atomic uint64_t added, taken;
    struct {
        _Atomic bool ready;
        rs_long_section section;
    } queue[RS_TIMELINE_SECTIONS];
} rs_timeline;

void rs_timeline_add_pause(rs_timeline *timeline, uint64_t now);
/* Drops it if the queue is full, which only makes a finding weaker. */
void rs_timeline_add_section(rs_timeline *timeline, const rs_long_section *section);

/* Takes the oldest section, if it was over by the given time. */
bool rs_timeline_take(rs_timeline *timeline, uint64_t over_by, rs_long_section *section);

/* The pauses that started in a span. Only the latest RS_TIMELINE_PAUSES are remembered. */
uint32_t rs_timeline_pauses(const rs_timeline *timeline, uint64_t begin, uint64_t end);

/* Whether a pause waited for this section. One that started more than slack after it did not, and no pause
 * is put down to two sections. concurrent is the collector's. */
bool rs_timeline_held_up(rs_timeline *timeline, const rs_long_section *section, bool concurrent,
                         uint64_t slack);
