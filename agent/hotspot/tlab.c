#include "hotspot/tlab.h"

#include "hotspot/java_thread.h"
#include "hotspot/vmstructs.h"
#include "snapshot/common.h"

#define TLAB "ThreadLocalAllocBuffer"

enum { FIRST_EXACT_RELEASE = 25, SMALL_PART = 32 };

static struct {
    _Atomic bool found; /* publishes the offsets */
    ptrdiff_t in_thread, start, top, words;
} tlab;

void rs_tlab_open(int release) {
    const rs_vm_field wanted[] = {{&tlab.in_thread, "Thread", "_tlab"},
                                  {&tlab.start, TLAB, "_start"},
                                  {&tlab.top, TLAB, "_top"},
                                  {&tlab.words, TLAB, "_desired_size"}};
    if (!tlab.found && release < FIRST_EXACT_RELEASE)
        tlab.found = rs_vm_find(wanted, RS_COUNT(wanted));
}

bool rs_tlab_sample_is_spurious(const JNIEnv *jni, uint64_t object_bytes) {
    uintptr_t thread = tlab.found ? rs_java_thread_of(jni) : 0;
    uintptr_t at = thread + (uintptr_t)tlab.in_thread;
    if (!thread || RS_FIELD(uintptr_t, at, tlab.top) - RS_FIELD(uintptr_t, at, tlab.start) != object_bytes)
        return false;
    return RS_FIELD(size_t, at, tlab.words) * sizeof(uintptr_t) / SMALL_PART > object_bytes;
}
