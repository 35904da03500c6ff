#include "hotspot/collectors/shenandoah_pacing.h"

#include "hotspot/collectors/thread_data.h"
#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"
#include "snapshot/common.h"

#include <math.h>

/* The sum is not exported. In a thread's collector data it follows a word of state, the marking queue, and
 * this many more words. */
static const struct {
    int release;
    size_t words_between;
} PLACES[] = {{17, 3}, {21, 2}, {25, 3}};

static struct {
    const uintptr_t *list; /* NULL if nothing is to be read */
    ptrdiff_t length, threads, seconds;
    double most_seconds; /* at the last pause */
    uint64_t last_pause_ns;
    _Atomic uint64_t total_ns;
} pacing;

bool rs_pacing_open(int release) {
    if (!rs_flag("ShenandoahPacing", 0))
        return true;
    const rs_vm_field wanted[] = {{&pacing.length, "ThreadsList", "_length"},
                                  {&pacing.threads, "ThreadsList", "_threads"}};
    ptrdiff_t data = rs_thread_data_offset(release);
    size_t queue = rs_vm_size("SATBMarkQueue");
    for (size_t i = 0; i < RS_COUNT(PLACES); i++) {
        if (PLACES[i].release == release && data >= 0 && queue && rs_vm_find(wanted, RS_COUNT(wanted))) {
            pacing.seconds = data + (ptrdiff_t)(queue + (1 + PLACES[i].words_between) * sizeof(uintptr_t));
            pacing.list = rs_vm_static("ThreadsSMRSupport", "_java_thread_list");
        }
    }
    pacing.most_seconds = INFINITY;
    return pacing.list != NULL;
}

/* No thread comes or goes in a pause, and the collector has just been through the same words. */
static double most_seconds(void) {
    const uintptr_t *threads = RS_FIELD(const uintptr_t *, *pacing.list, pacing.threads);
    double most = 0;
    for (uint32_t i = RS_FIELD(uint32_t, *pacing.list, pacing.length); i-- > 0;) {
        double seconds = RS_FIELD(double, threads[i], pacing.seconds);
        most = seconds > most ? seconds : most;
    }
    return most;
}

/* What a thread has at a cycle's first pause is left out: it is mostly a wait that lasted through the pause
 * before, whose time is counted already. */
void rs_pacing_note_pause(uint64_t began_ns, bool in_cycle) {
    if (!pacing.list)
        return;
    double most = most_seconds();
    double waited_ns = (most - pacing.most_seconds) * (double)RS_SECOND;
    uint64_t ran_ns = began_ns - pacing.last_pause_ns;
    if (in_cycle && waited_ns > 0)
        pacing.total_ns += waited_ns < (double)ran_ns ? (uint64_t)waited_ns : ran_ns;
    pacing.most_seconds = most;
    pacing.last_pause_ns = rs_now_ns();
}

uint64_t rs_pacing_total_ns(void) {
    return pacing.total_ns;
}
