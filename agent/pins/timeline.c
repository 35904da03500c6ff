#include "pins/timeline.h"

#include "jni/ticks.h"

void rs_timeline_add_pause(rs_timeline *timeline, uint64_t now) {
    /* Pauses do not overlap, so there is one writer at a time. */
    uint64_t count = atomic_load(&timeline->pause_count);
    atomic_store(&timeline->pauses[count % RS_TIMELINE_PAUSES], now);
    atomic_store(&timeline->pause_count, count + 1);
}

void rs_timeline_add_section(rs_timeline *timeline, const rs_long_section *section) {
    uint64_t place = atomic_load(&timeline->added);
    do {
        if (place >= atomic_load(&timeline->taken) + RS_TIMELINE_SECTIONS)
            return;
    } while (!atomic_compare_exchange_weak(&timeline->added, &place, place + 1));
    timeline->queue[place % RS_TIMELINE_SECTIONS].section = *section;
    atomic_store(&timeline->queue[place % RS_TIMELINE_SECTIONS].ready, true);
}

bool rs_timeline_take(rs_timeline *timeline, uint64_t over_by, rs_long_section *section) {
    uint64_t place = atomic_load(&timeline->taken) % RS_TIMELINE_SECTIONS;
    if (!atomic_load(&timeline->queue[place].ready) || timeline->queue[place].section.returned > over_by)
        return false;
    *section = timeline->queue[place].section;
    atomic_store(&timeline->queue[place].ready, false);
    atomic_fetch_add(&timeline->taken, 1);
    return true;
}

static uint32_t count_pauses(const rs_timeline *timeline, uint64_t begin, uint64_t end, uint64_t *first) {
    uint64_t total = atomic_load(&timeline->pause_count);
    uint32_t count = 0;
    for (uint64_t back = 1; back <= total && back <= RS_TIMELINE_PAUSES; back++) {
        uint64_t start = atomic_load(&timeline->pauses[(total - back) % RS_TIMELINE_PAUSES]);
        if (start < begin)
            break;
        if (start <= end) {
            *first = start;
            count++;
        }
    }
    return count;
}

uint32_t rs_timeline_pauses(const rs_timeline *timeline, uint64_t begin, uint64_t end) {
    uint64_t first = 0;
    return count_pauses(timeline, begin, end, &first);
}

/* A collection that waited runs inside the last thread's Release, or on another thread straight afterwards. A
 * pause that merely follows a section may have been asked for after it, so it counts only if the wait was
 * seen. A concurrent collector shows no wait, and starts pauses by its own clock: there the margin is kept
 * small beside the section. */
bool rs_timeline_held_up(rs_timeline *timeline, const rs_long_section *section, bool concurrent,
                         uint64_t slack) {
    uint64_t margin = section->contended ? slack : 0;
    if (concurrent) {
        uint64_t eighth = rs_ticks_between(section->begin, section->end) / 8;
        margin = eighth < slack ? eighth : slack;
    }
    uint64_t pause = 0;
    if (!count_pauses(timeline, section->end, section->returned + margin, &pause) ||
        pause == timeline->blamed)
        return false;
    timeline->blamed = pause;
    return true;
}
