#include "hotspot/frames.h"

#include "arch/hotspot_port.h"
#include "hotspot/code.h"
#include "hotspot/fields.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

enum { WORD = sizeof(uintptr_t), LOOK_BEHIND = 64 * WORD, MOST_CONSTANT_BYTES = 1 << 20 };
/* In words from a frame pointer, on x86-64 and aarch64 alike. */
enum { CALLER_FP = 0, RETURN_PC = 1, FIRST_LOCAL = 2, CALLER_SP = -1, FURTHEST_WRAPPER = -12 };
/* An entry frame points to a JavaCallWrapper, which begins with the thread and its previous handles. */
enum { WRAPPER_HANDLES = 1 };

static struct {
    ptrdiff_t sp, fp, pc, wrapper_anchor;
    ptrdiff_t frame_words, constants, constants_end;
    ptrdiff_t const_method, pool, holder;
    uintptr_t interpreter, interpreter_bytes, entry_pc;
    bool walkable;
} known;

void rs_frames_open(void) {
    ptrdiff_t buffer = 0;
    ptrdiff_t limit = 0;
    const rs_vm_field wanted[] = {{&known.sp, "JavaFrameAnchor", "_last_Java_sp"},
                                  {&known.fp, "JavaFrameAnchor", "_last_Java_fp"},
                                  {&known.pc, "JavaFrameAnchor", "_last_Java_pc"},
                                  {&known.wrapper_anchor, "JavaCallWrapper", "_anchor"},
                                  {&known.frame_words, "CodeBlob", "_frame_size"},
                                  {&known.constants, "nmethod", "_oops_offset|_data_offset"},
                                  {&known.constants_end, "nmethod", "_metadata_offset|_size"},
                                  {&known.const_method, "Method", "_constMethod"},
                                  {&known.pool, "ConstMethod", "_constants"},
                                  {&known.holder, "ConstantPool", "_pool_holder"},
                                  {&buffer, "StubQueue", "_stub_buffer"},
                                  {&limit, "StubQueue", "_buffer_limit"}};
    const uintptr_t *interpreter = rs_vm_static("AbstractInterpreter", "_code");
    const uintptr_t *entry_pc = rs_vm_static("StubRoutines", "_call_stub_return_address");
    known.walkable =
        rs_vm_find(wanted, RS_COUNT(wanted)) && interpreter && *interpreter && entry_pc && rs_code_open();
    if (!known.walkable)
        return;
    /* Where their start is not given, the constants are all of a blob's data. */
    if (rs_vm_offset("nmethod", "_oops_offset") < 0)
        known.constants_end = rs_vm_offset("CodeBlob", "_size");
    known.interpreter = RS_FIELD(uintptr_t, *interpreter, buffer);
    known.interpreter_bytes = RS_FIELD(uint32_t, *interpreter, limit);
    known.entry_pc = *entry_pc;
}

uintptr_t rs_stack_word(rs_stack *stack, uintptr_t at) {
    if (at % WORD || at >= stack->base)
        return 0;
    if (at < stack->window_start || at >= stack->window_end) {
        /* The caller reads a frame after the walk has read its far end. */
        uintptr_t start = stack->window_end ? at - LOOK_BEHIND : at;
        size_t bytes =
            stack->base - start < sizeof stack->window ? stack->base - start : sizeof stack->window;
        stack->window_start = stack->window_end = 0;
        if (!rs_read_safely(stack->window, start, bytes))
            return 0;
        stack->window_start = start;
        stack->window_end = start + bytes;
    }
    return stack->window[(at - stack->window_start) / WORD];
}

static uintptr_t word_near(rs_stack *stack, uintptr_t pointer, ptrdiff_t words) {
    return rs_stack_word(stack, pointer + (uintptr_t)(words * WORD));
}

static void go_to(rs_stack *stack, uintptr_t sp, uintptr_t fp, uintptr_t pc) {
    stack->sp = sp;
    stack->fp = fp;
    stack->pc = pc || !sp ? pc : word_near(stack, sp, -1);
}

void rs_stack_begin(rs_stack *stack, uintptr_t thread, const char *anchor, uintptr_t limit, uintptr_t base) {
    uintptr_t sp = RS_FIELD(uintptr_t, anchor, known.sp);
    stack->thread = thread;
    stack->base = base;
    stack->window_start = stack->window_end = 0;
    stack->fp = stack->pc = 0;
    stack->sp = sp > limit && sp < base ? sp : 0;
    if (known.walkable)
        go_to(stack, stack->sp, RS_FIELD(uintptr_t, anchor, known.fp), RS_FIELD(uintptr_t, anchor, known.pc));
}

static bool is_interpreted(uintptr_t pc) {
    return pc - known.interpreter < known.interpreter_bytes;
}

static bool lies_beyond(const rs_stack *stack, uintptr_t address, uintptr_t other) {
    return address > other && address < stack->base && address % WORD == 0;
}

static bool pass_interpreted(rs_stack *stack, rs_frame *frame) {
    uintptr_t fp = stack->fp;
    uintptr_t end = lies_beyond(stack, fp, stack->sp) ? word_near(stack, fp, CALLER_SP) : 0;
    /* On aarch64 a frame is built over the unused part of an interpreted caller's, whose saved sp then lies
     * lower. The locals count as the caller's. */
    if (end && end < fp + (uintptr_t)FIRST_LOCAL * WORD)
        end = fp + (uintptr_t)FIRST_LOCAL * WORD;
    if (!lies_beyond(stack, end, fp))
        return false;
    frame->kind = RS_FRAME_INTERPRETED;
    frame->end = end;
    frame->method = word_near(stack, fp, RS_FRAME_METHOD_WORD);
    go_to(stack, end, word_near(stack, fp, CALLER_FP), word_near(stack, fp, RETURN_PC));
    frame->locals = is_interpreted(stack->pc) ? fp + (uintptr_t)FIRST_LOCAL * WORD : 0;
    return true;
}

static bool pass_entry(rs_stack *stack, rs_frame *frame) {
    for (ptrdiff_t i = -1; lies_beyond(stack, stack->fp, stack->sp) && i >= FURTHEST_WRAPPER; i--) {
        uintptr_t wrapper = word_near(stack, stack->fp, i);
        if (!lies_beyond(stack, wrapper, stack->fp) || rs_stack_word(stack, wrapper) != stack->thread)
            continue;
        uintptr_t anchor = wrapper + (uintptr_t)known.wrapper_anchor;
        uintptr_t sp = rs_stack_word(stack, anchor + (uintptr_t)known.sp);
        if (sp && !lies_beyond(stack, sp, wrapper))
            continue;
        frame->kind = RS_FRAME_ENTRY;
        frame->end = stack->fp;
        frame->handles = word_near(stack, wrapper, WRAPPER_HANDLES);
        go_to(stack, sp, rs_stack_word(stack, anchor + (uintptr_t)known.fp),
              rs_stack_word(stack, anchor + (uintptr_t)known.pc));
        return true;
    }
    return false;
}

static void find_constants(uintptr_t blob, uintptr_t *start, uintptr_t *end) {
    uint32_t first = RS_FIELD(uint32_t, blob, known.constants);
    uint32_t bytes = RS_FIELD(uint32_t, blob, known.constants_end) - first;
    *start = blob + first;
    *end = *start + (bytes <= MOST_CONSTANT_BYTES ? bytes : 0);
}

bool rs_constants_at(uintptr_t pc, uintptr_t *start, uintptr_t *end) {
    rs_code code = {0};
    if (!known.walkable || !rs_code_at(pc, &code) || !code.method)
        return false;
    find_constants(code.blob, start, end);
    return true;
}

static bool pass_generated(rs_stack *stack, rs_frame *frame) {
    rs_code code = {0};
    if (!rs_code_at(stack->pc, &code))
        return false;
    uintptr_t end = stack->sp + (uintptr_t)RS_FIELD(uint32_t, code.blob, known.frame_words) * WORD;
    if (!lies_beyond(stack, end, stack->sp))
        return false;
    frame->kind = code.method ? RS_FRAME_COMPILED : RS_FRAME_STUB;
    frame->end = end;
    if (code.method) {
        frame->blob = code.blob;
        frame->code_offset = (uint32_t)(stack->pc - code.begin);
        find_constants(code.blob, &frame->constants, &frame->constants_end);
    }
    go_to(stack, end, word_near(stack, end, CALLER_FP - FIRST_LOCAL), 0);
    return true;
}

bool rs_stack_next(rs_stack *stack, rs_frame *frame) {
    if (!stack->sp)
        return false;
    *frame = (rs_frame){
        .kind = RS_FRAME_UNKNOWN, .start = stack->sp, .end = stack->base, .fp = stack->fp, .pc = stack->pc};
    bool passed = known.walkable && (is_interpreted(stack->pc)     ? pass_interpreted(stack, frame)
                                     : stack->pc == known.entry_pc ? pass_entry(stack, frame)
                                                                   : pass_generated(stack, frame));
    if (!passed)
        stack->sp = 0;
    return true;
}

uintptr_t rs_method_holder(uintptr_t method) {
    return rs_follow(rs_follow(rs_follow(method, known.const_method), known.pool), known.holder);
}
