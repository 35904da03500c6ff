#include "hotspot/collectors/thread_data.h"

#include "hotspot/vmstructs.h"
#include "snapshot/common.h"

/* The data is not exported. It follows the thread's base class, and in later releases the words for the
 * method entry barrier and the safepoint poll. */
static const struct {
    int first, last;
    size_t words_before;
} PLACES[] = {{11, 17, 0}, {21, 21, 1}, {25, 27, 3}};

static _Atomic uintptr_t watched;

ptrdiff_t rs_thread_data_offset(int release) {
    size_t base = rs_vm_size("ThreadShadow");
    for (size_t i = 0; base && i < RS_COUNT(PLACES); i++)
        if (PLACES[i].first <= release && release <= PLACES[i].last)
            return (ptrdiff_t)(base + PLACES[i].words_before * sizeof(uintptr_t));
    return -1;
}

void rs_thread_data_watch(uintptr_t thread) {
    watched = thread;
}

uint8_t rs_thread_data_byte(ptrdiff_t offset) {
    uintptr_t thread = watched;
    return thread && offset >= 0 ? RS_FIELD(uint8_t, thread, offset) : 0;
}
