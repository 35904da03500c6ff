#include "hotspot/native_frame.h"

#include "arch/hotspot_port.h"
#include "hotspot/code.h"
#include "hotspot/java_thread.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

/* Marks a frame value that is a Method. The other kind is a pc in the method's compiled wrapper. */
#define INTERPRETED (UINT64_C(1) << 63)
#define METHOD_SLOT (RS_FRAME_METHOD_WORD * (ptrdiff_t)sizeof(uintptr_t))

static struct { ptrdiff_t anchor, sp, pc, fp; } offset;
static uintptr_t interpreter_start, interpreter_size;
static size_t method_size;
static bool opened;

static bool find_layout(void) {
    ptrdiff_t buffer = -1;
    ptrdiff_t limit = -1;
    const rs_vm_field fields[] = {
        {&offset.anchor, "JavaThread", "_anchor"},        {&offset.sp, "JavaFrameAnchor", "_last_Java_sp"},
        {&offset.pc, "JavaFrameAnchor", "_last_Java_pc"}, {&offset.fp, "JavaFrameAnchor", "_last_Java_fp"},
        {&buffer, "StubQueue", "_stub_buffer"},           {&limit, "StubQueue", "_buffer_limit"}};
    const uintptr_t *interpreter = rs_vm_static("AbstractInterpreter", "_code");
    method_size = rs_vm_size("Method");
    if (!rs_vm_find(fields, sizeof fields / sizeof *fields) || !interpreter || !*interpreter || !method_size)
        return false;
    interpreter_start = RS_FIELD(uintptr_t, *interpreter, buffer);
    interpreter_size = (uintptr_t)RS_FIELD(int, *interpreter, limit);
    return true;
}

bool rs_native_frame_open(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (!opened)
        opened = rs_java_thread_open(jvmti, jni) && rs_java_thread_of(jni) && find_layout();
    return opened;
}

uintptr_t rs_native_frame(JNIEnv *jni) {
    uintptr_t anchor = rs_java_thread_of(jni) + (uintptr_t)offset.anchor;
    if (!RS_FIELD(uintptr_t, anchor, offset.sp))
        return 0;
    uintptr_t pc = RS_FIELD(uintptr_t, anchor, offset.pc);
    if (pc - interpreter_start >= interpreter_size)
        return pc;
    uintptr_t frame = RS_FIELD(uintptr_t, anchor, offset.fp);
    return frame ? RS_FIELD(uintptr_t, frame, METHOD_SLOT) | INTERPRETED : 0;
}

bool rs_native_frame_name(uintptr_t frame, char *name, size_t size) {
    if (!rs_code_open())
        return false;
    if (frame & INTERPRETED)
        return rs_method_name(frame & ~INTERPRETED, name, size);
    rs_code code;
    return rs_code_at(frame, &code) && code.method && rs_method_name(code.method, name, size);
}

void *rs_native_code(jmethodID id) {
    uintptr_t method = 0;
    void *code = NULL;
    /* The address is kept in the word behind the Method. */
    bool read = rs_read_safely(&method, (uintptr_t)id, sizeof method) && method &&
                rs_read_safely((void *)&code, method + method_size, sizeof code);
    return read ? code : NULL;
}
