#include "hotspot/native_frame.h"

#include "arch/hotspot_port.h"
#include "hotspot/code.h"
#include "hotspot/flags.h"
#include "hotspot/java_thread.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

/* Marks a frame value that is a Method. The other kind is a pc in the method's compiled wrapper. */
#define INTERPRETED (UINT64_C(1) << 63)
#define METHOD_SLOT (RS_FRAME_METHOD_WORD * (ptrdiff_t)sizeof(uintptr_t))

static struct { ptrdiff_t anchor, sp, pc, fp; } offset;
static uintptr_t interpreter_start, interpreter_size;
static uintptr_t anchor_from_jni;
static bool opened;

static bool find_layout(void) {
    ptrdiff_t buffer = -1;
    ptrdiff_t limit = -1;
    const rs_vm_field fields[] = {
        {&offset.anchor, "JavaThread", "_anchor"},        {&offset.sp, "JavaFrameAnchor", "_last_Java_sp"},
        {&offset.pc, "JavaFrameAnchor", "_last_Java_pc"}, {&offset.fp, "JavaFrameAnchor", "_last_Java_fp"},
        {&buffer, "StubQueue", "_stub_buffer"},           {&limit, "StubQueue", "_buffer_limit"}};
    const uintptr_t *interpreter = rs_vm_static("AbstractInterpreter", "_code");
    if (!rs_vm_find(fields, sizeof fields / sizeof *fields) || !interpreter || !*interpreter)
        return false;
    interpreter_start = RS_FIELD(uintptr_t, *interpreter, buffer);
    interpreter_size = (uintptr_t)RS_FIELD(int, *interpreter, limit);
    return true;
}

bool rs_native_frame_open(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (!opened && rs_java_thread_open(jvmti, jni) && rs_java_thread_of(jni) && find_layout()) {
        anchor_from_jni = rs_java_thread_of(jni) + (uintptr_t)offset.anchor - (uintptr_t)jni;
        opened = true;
    }
    return opened;
}

uintptr_t rs_native_frame(JNIEnv *jni) {
    uintptr_t anchor = (uintptr_t)jni + anchor_from_jni;
    if (!RS_FIELD(uintptr_t, anchor, offset.sp))
        return 0;
    uintptr_t pc = RS_FIELD(uintptr_t, anchor, offset.pc);
    if (pc - interpreter_start >= interpreter_size)
        return pc;
    uintptr_t frame = RS_FIELD(uintptr_t, anchor, offset.fp);
    return frame ? RS_FIELD(uintptr_t, frame, METHOD_SLOT) | INTERPRETED : 0;
}

static uintptr_t method_of(uintptr_t frame) {
    rs_code code;
    if (frame & INTERPRETED)
        return frame & ~INTERPRETED;
    return rs_code_at(frame, &code) ? code.method : 0;
}

bool rs_native_frame_name(uintptr_t frame, char *name, size_t size) {
    uintptr_t method = rs_code_open() ? method_of(frame) : 0;
    return method && rs_method_name(method, name, size);
}

/* Nothing orders these reads against the thread, which may even have ended: each of them is a safe one. */
bool rs_last_java_method(uintptr_t java_thread, uintptr_t *method) {
    uintptr_t anchor = java_thread + (uintptr_t)offset.anchor;
    if (!rs_code_open() || !rs_word_at(anchor + (uintptr_t)offset.sp))
        return false;
    uintptr_t pc = rs_word_at(anchor + (uintptr_t)offset.pc);
    if (pc - interpreter_start >= interpreter_size) {
        *method = method_of(pc);
        return true;
    }
    *method = rs_word_at(rs_word_at(anchor + (uintptr_t)offset.fp) + (uintptr_t)METHOD_SLOT);
    return *method != 0;
}

bool rs_critical_arrays_are_copied(void) {
    return rs_flag("CheckJNICalls", false);
}
