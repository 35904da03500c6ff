#include "hotspot/waits.h"

#include "hotspot/code.h"
#include "hotspot/java_thread.h"
#include "hotspot/native_frame.h"
#include "hotspot/native_methods.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <string.h>

#define GATE_LOCK "JNICritical_lock"

static uintptr_t gate_owner; /* the field's address */
static ptrdiff_t state_offset = -1;
static int64_t blocked, in_vm;
static bool opened;

static uintptr_t find_gate_owner(void) {
    uintptr_t *const *locks = rs_vm_static("Mutex", "_mutex_array");
    const int *count = rs_vm_static("Mutex", "_num_mutex");
    ptrdiff_t name = rs_vm_offset("Mutex", "_name");
    ptrdiff_t owner = rs_vm_offset("Mutex", "_owner");
    if (!locks || !*locks || !count || name < 0 || owner < 0)
        return 0;
    for (int index = 0; index < *count; index++) {
        uintptr_t lock = (*locks)[index];
        if (lock && strcmp(RS_FIELD(const char *, lock, name), GATE_LOCK) == 0)
            return lock + (uintptr_t)owner;
    }
    return 0;
}

void rs_waits_open(void) {
    if (opened)
        return;
    opened = true;
    gate_owner = find_gate_owner();
    state_offset = rs_vm_offset("JavaThread", "_thread_state");
    blocked = rs_vm_constant("_thread_blocked", -1);
    in_vm = rs_vm_constant("_thread_in_vm", -1);
}

bool rs_collection_waits(void) {
    return gate_owner && RS_FIELD(uintptr_t, gate_owner, 0);
}

static bool is_inside_vm(uintptr_t thread) {
    int32_t state = 0;
    return thread && state_offset >= 0 &&
           rs_read_safely(&state, thread + (uintptr_t)state_offset, sizeof state) &&
           (state == blocked || state == in_vm);
}

/* Threads also sleep and idle inside the JVM, but always under a native method, or with no Java frame at all.
 */
bool rs_thread_may_wait_for_memory(JNIEnv *jni, jobject object) {
    uintptr_t thread = rs_java_thread_behind(jni, object);
    uintptr_t method = 0;
    if (!is_inside_vm(thread) || !rs_last_java_method(thread, &method))
        return false;
    char name[RS_NAME_SIZE];
    return !method || rs_method_is_java(method) ||
           (rs_method_name(method, name, sizeof name) && strcmp(name, "java.lang.Runtime.gc") == 0);
}
