#include "hotspot/stacks.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/frames.h"
#include "hotspot/guesses.h"
#include "hotspot/handles.h"
#include "hotspot/loader_data.h"
#include "hotspot/objects.h"
#include "hotspot/oop_maps.h"
#include "hotspot/root_relay.h"
#include "hotspot/scopes.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <limits.h>

enum { WORD = sizeof(uintptr_t), MAX_THREAD = 4096, MAX_THREADS = 1 << 22, REMEMBERED = 251 };
enum { LARGEST_STACK = 1 << 30 };
/* A thread that is running Java code has no recorded stack pointer. Its outermost frames are all we can read.
 */
enum { OUTERMOST_BYTES = 16384 };
/* Two fields of a thread are not always exported: its area of handles lies before the base of its stack, and
 * the result of a call into the JVM after its last array of deoptimised frames. */
enum { AREA_BEFORE_BASE = 2 * WORD, RESULT_AFTER_ARRAY = 3 * WORD };

static struct {
    const uint32_t *count;
    const uintptr_t *list; /* the first thread up to JDK 11, later an array's holder */
    ptrdiff_t next, list_length, list_threads;
    ptrdiff_t objects[3];
    bool objects_in_handles;
    ptrdiff_t in_passing[4]; /* exceptions and results; -1 where there is none */
    ptrdiff_t handles, anchor, sp, base, size, state;
    int32_t in_java;
    size_t bytes;
} threads;

bool rs_stacks_open(void) {
    const rs_vm_field wanted[] = {{&threads.objects[0], "JavaThread", "_threadObj"},
                                  {&threads.handles, "JavaThread", "_active_handles"},
                                  {&threads.anchor, "JavaThread", "_anchor"},
                                  {&threads.sp, "JavaFrameAnchor", "_last_Java_sp"},
                                  {&threads.base, "JavaThread", "_stack_base"},
                                  {&threads.size, "JavaThread", "_stack_size"},
                                  {&threads.state, "JavaThread", "_thread_state"}};
    if (!rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    threads.objects[1] = rs_vm_offset("JavaThread", "_vthread");
    threads.objects[2] = rs_vm_offset("JavaThread", "_scopedValueCache");
    ptrdiff_t array = rs_vm_offset("JavaThread", "_vframe_array_last");
    threads.in_passing[0] = rs_vm_offset("ThreadShadow", "_pending_exception");
    threads.in_passing[1] = rs_vm_offset("JavaThread", "_pending_async_exception");
    threads.in_passing[2] = rs_vm_offset("JavaThread", "_exception_oop");
    threads.in_passing[3] = array < 0 ? -1 : array + RESULT_AFTER_ARRAY;
    rs_frames_open();
    rs_oop_maps_open();
    rs_scopes_open();
    threads.objects_in_handles = strcmp(rs_vm_field_type("JavaThread", "_threadObj"), "oop") != 0;
    threads.in_java = (int32_t)rs_vm_constant("_thread_in_Java", -1);
    threads.bytes = rs_vm_size("JavaThread");
    threads.count = rs_vm_static("Threads", "_number_of_threads");
    threads.next = rs_vm_offset("JavaThread", "_next");
    threads.list_length = rs_vm_offset("ThreadsList", "_length");
    threads.list_threads = rs_vm_offset("ThreadsList", "_threads");
    threads.list = threads.next >= 0 ? rs_vm_static("Threads", "_thread_list")
                                     : rs_vm_static("ThreadsSMRSupport", "_java_thread_list");
    return threads.count && threads.list && threads.bytes <= MAX_THREAD &&
           threads.bytes > (size_t)threads.state &&
           (threads.next >= 0 || (threads.list_length >= 0 && threads.list_threads >= 0));
}

uint32_t rs_thread_count(void) {
    return RS_FIELD(uint32_t, threads.count, 0);
}

/* Outside a safepoint the list may be replaced at any time, so it is looked up for each thread. */
static uintptr_t listed_thread(uint32_t index) {
    uintptr_t list = RS_FIELD(uintptr_t, threads.list, 0);
    _Alignas(uintptr_t) char copy[8 * WORD];
    size_t bytes = (size_t)threads.list_threads + WORD;
    if (bytes > sizeof copy || !rs_read_safely(copy, list, bytes) ||
        index >= RS_FIELD(uint32_t, copy, threads.list_length))
        return 0;
    return rs_word_at(RS_FIELD(uintptr_t, copy, threads.list_threads) + (uintptr_t)index * WORD);
}

/* Copies the next thread, and returns its address or 0. Begin with index 0. */
static uintptr_t next_thread(uint32_t index, char *copy) {
    uintptr_t thread = threads.next < 0 ? listed_thread(index)
                       : index          ? RS_FIELD(uintptr_t, copy, threads.next)
                                        : RS_FIELD(uintptr_t, threads.list, 0);
    return thread && index < MAX_THREADS && rs_read_safely(copy, thread, threads.bytes) ? thread : 0;
}

bool rs_visit_thread_objects(const rs_root_query *query, rs_root_visitor *visitor, void *argument) {
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    rs_root root = {.kind = RS_ROOT_THREAD};
    for (uint32_t i = 0; (root.owner = next_thread(i, copy)); i++) {
        for (size_t k = 0; k < RS_COUNT(threads.objects) && threads.objects[k] >= 0; k++) {
            uintptr_t field = RS_FIELD(uintptr_t, copy, threads.objects[k]);
            root.address = threads.objects_in_handles ? rs_root_at(field, true) : rs_plain_address(field);
            if (root.address && root.owner != query->own_thread && !visitor(&root, argument))
                return false;
        }
    }
    return true;
}

static void begin_stack(rs_stack *stack, uintptr_t thread, const char *copy) {
    uintptr_t base = RS_FIELD(uintptr_t, copy, threads.base);
    rs_stack_begin(stack, thread, copy + threads.anchor, base - RS_FIELD(size_t, copy, threads.size), base);
}

void rs_visit_stack_ranges(rs_part_visitor *visitor, void *argument) {
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    for (uint32_t i = 0; next_thread(i, copy); i++) {
        uintptr_t base = RS_FIELD(uintptr_t, copy, threads.base);
        size_t size = RS_FIELD(size_t, copy, threads.size);
        /* A thread that has just ended may have left anything here. */
        if (size < base && size <= LARGEST_STACK && (base | size) % RS_PAGE == 0)
            visitor((rs_part_range){base - size, base, RS_PART_STACKS}, argument);
    }
}

uint32_t rs_own_methods(uintptr_t thread, uintptr_t *methods, uint32_t most) {
    static rs_stack stack; /* the caller's own may be nearly full */
    if (!thread || !threads.bytes)
        return 0;
    begin_stack(&stack, thread, (const char *)thread);
    uint32_t count = 0;
    for (rs_frame frame; count < most && rs_stack_next(&stack, &frame);) {
        if (frame.kind == RS_FRAME_COMPILED)
            count += rs_methods_at(frame.pc, methods + count, most - count);
        else if (frame.kind == RS_FRAME_INTERPRETED)
            methods[count++] = frame.method;
    }
    return count;
}

static bool is_running_java(const char *copy) {
    return !RS_FIELD(uintptr_t, copy, threads.anchor + threads.sp) &&
           RS_FIELD(int32_t, copy, threads.state) == threads.in_java;
}

typedef struct known_map {
    uintptr_t pc;
    bool found;
    rs_oop_map map;
} known_map;

typedef struct guess {
    bool reported;
    rs_root_relay relay;
    uintptr_t seen[REMEMBERED]; /* some of the methods and tables of constants that need no second visit */
    known_map maps[REMEMBERED];
    rs_stack stack;
    uintptr_t colour; /* of the thread at hand */
} guess;

static uintptr_t frame_word(guess *state, uintptr_t at) {
    return rs_coloured_if_moved(rs_stack_word(&state->stack, at), state->colour);
}

static bool guess_frame_pointer(guess *state, const rs_frame *frame) {
    return rs_visit_stack_word(rs_coloured_if_moved(frame->fp, state->colour), true, rs_relay_root,
                               &state->relay);
}

static bool is_new(guess *state, uintptr_t address) {
    uintptr_t *place = &state->seen[address / WORD % REMEMBERED];
    bool fresh = address && *place != address;
    *place = address;
    return fresh;
}

/* Before JDK 9 an interpreted frame has no reference to its class, which it keeps loaded all the same. */
static bool guess_code(guess *state, const rs_frame *frame) {
    if (frame->kind == RS_FRAME_COMPILED)
        return !is_new(state, frame->constants) ||
               rs_guess_pointers(frame->constants, frame->constants_end, rs_relay_root, &state->relay);
    if (frame->kind != RS_FRAME_INTERPRETED || !rs_mirror_offset() || !is_new(state, frame->method))
        return true;
    return rs_guess_pointer(rs_word_at(rs_method_holder(frame->method) + rs_mirror_offset()), rs_relay_root,
                            &state->relay);
}

static const rs_oop_map *map_of(guess *state, const rs_frame *frame) {
    known_map *known = &state->maps[frame->pc % REMEMBERED];
    if (known->pc != frame->pc) {
        known->pc = frame->pc;
        known->found = rs_oop_map_read(frame->blob, frame->code_offset, &known->map);
    }
    return known->found ? &known->map : NULL;
}

static bool guess_mapped(guess *state, const rs_frame *frame, const rs_oop_map *map) {
    for (unsigned i = 0; i < map->count; i++) {
        uintptr_t at = frame->start + map->places[i] * sizeof(uint32_t);
        uintptr_t word = frame_word(state, at / WORD * WORD);
        if (map->narrow >> i & 1)
            word = rs_narrow_address((uint32_t)(word >> at % WORD * CHAR_BIT));
        if (!rs_guess_pointer(word, rs_relay_root, &state->relay))
            return false;
    }
    return !map->in_register || guess_frame_pointer(state, frame);
}

static bool guess_unmapped(guess *state, const rs_frame *frame) {
    for (uintptr_t at = frame->start; at < frame->end; at += WORD) {
        if (!rs_visit_stack_word(frame_word(state, at), true, rs_relay_root, &state->relay))
            return false;
    }
    return guess_frame_pointer(state, frame);
}

/* The JVM's report is complete for local variables, and leaves out the dead ones. The word at the frame
 * pointer is the caller's. */
static bool guess_interpreted(guess *state, const rs_frame *frame) {
    uintptr_t end = state->reported && frame->locals ? frame->locals : frame->end;
    for (uintptr_t at = frame->start; at < end; at += WORD) {
        if (at != frame->fp && !rs_guess_pointer(frame_word(state, at), rs_relay_root, &state->relay))
            return false;
    }
    return true;
}

/* A stub may be linking a call, whose arguments are in no map. */
static bool guess_frame(guess *state, const rs_frame *frame, bool called_stub) {
    const rs_oop_map *map = frame->kind == RS_FRAME_COMPILED && !called_stub ? map_of(state, frame) : NULL;
    bool goes_on = map                                   ? guess_mapped(state, frame, map)
                   : frame->kind == RS_FRAME_INTERPRETED ? guess_interpreted(state, frame)
                                                         : guess_unmapped(state, frame);
    return goes_on && guess_code(state, frame) &&
           rs_guess_local_handles(frame->handles, rs_relay_root, &state->relay);
}

static bool guess_thread(guess *state, const char *copy) {
    rs_root_relay *relay = &state->relay;
    for (size_t i = 0; i < RS_COUNT(threads.in_passing); i++) {
        if (threads.in_passing[i] >= 0 &&
            !rs_guess_pointer(RS_FIELD(uintptr_t, copy, threads.in_passing[i]), rs_relay_root, relay))
            return false;
    }
    if (!rs_guess_local_handles(RS_FIELD(uintptr_t, copy, threads.handles), rs_relay_root, relay) ||
        !rs_guess_handle_area(RS_FIELD(uintptr_t, copy, threads.base - AREA_BEFORE_BASE), rs_relay_root,
                              relay))
        return false;
    begin_stack(&state->stack, relay->root.owner, copy);
    state->colour = rs_thread_colour(copy);
    uintptr_t base = state->stack.base;
    if (is_running_java(copy))
        return guess_unmapped(state, &(rs_frame){.start = base - OUTERMOST_BYTES, .end = base});
    bool called_stub = false;
    for (rs_frame frame; rs_stack_next(&state->stack, &frame); called_stub = frame.kind == RS_FRAME_STUB) {
        if (!guess_frame(state, &frame, called_stub))
            return false;
    }
    return true;
}

bool rs_guess_thread_roots(const rs_root_query *query, rs_root_visitor *visitor, void *argument) {
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    guess state = {.reported = query->reported, .relay = {{.kind = RS_ROOT_STACK}, visitor, argument}};
    for (uint32_t i = 0; (state.relay.root.owner = next_thread(i, copy)); i++) {
        if (state.relay.root.owner != query->own_thread && !guess_thread(&state, copy))
            return false;
    }
    return true;
}

/* A compiled frame stands for its inlined methods too, which its size tells roughly. */
static uint64_t methods_in(const rs_frame *frame) {
    enum { BYTES_A_METHOD = 48, SPARE_BYTES = 16 };
    if (frame->kind == RS_FRAME_COMPILED || frame->kind == RS_FRAME_UNKNOWN)
        return 1 + (frame->end - frame->start + SPARE_BYTES) / BYTES_A_METHOD;
    return frame->kind == RS_FRAME_INTERPRETED;
}

/* The outer frames of a deep stack are taken to be like its inner ones. */
static uint64_t frames_on(rs_stack *stack) {
    enum { WALKED = 64 };
    uint64_t count = 0;
    uint64_t bytes = 0;
    rs_frame frame;
    for (int i = 0; i < WALKED && rs_stack_next(stack, &frame); i++) {
        count += methods_in(&frame);
        bytes += frame.end - frame.start;
    }
    return stack->sp && bytes ? count + count * (stack->base - stack->sp) / bytes : count;
}

uint64_t rs_frame_count(void) {
    enum { FRAMES_OF_RUNNING_THREAD = 32 };
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    rs_stack stack;
    uint64_t frames = 0;
    uintptr_t thread = 0;
    for (uint32_t i = 0; (thread = next_thread(i, copy)); i++) {
        begin_stack(&stack, thread, copy);
        frames += is_running_java(copy) ? FRAMES_OF_RUNNING_THREAD : frames_on(&stack);
    }
    return frames;
}
