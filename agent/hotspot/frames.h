/* Walks a Java thread's stack from its last Java frame outwards, with safe reads. If the thread is running
 * the frames may be nonsense, but the walk ends and stays inside the stack. Private to hotspot/. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RS_STACK_WINDOW_WORDS 1024

typedef enum rs_frame_kind {
    RS_FRAME_INTERPRETED,
    RS_FRAME_COMPILED,
    RS_FRAME_STUB,
    RS_FRAME_ENTRY,  /* where native code called Java; the native frames beyond it are passed over */
    RS_FRAME_UNKNOWN /* all the rest of a stack that cannot be followed further */
} rs_frame_kind;

typedef struct rs_frame {
    rs_frame_kind kind;
    uintptr_t start, end;
    uintptr_t fp, pc; /* compiled code may keep a reference in the frame pointer's register */
    /* Interpreted, with an interpreted caller: its local variables, parameters aside, lie from here to the
     * end. Else 0. */
    uintptr_t locals;
    uintptr_t method;                   /* interpreted */
    uintptr_t constants, constants_end; /* compiled: the references that its code needs */
    uintptr_t blob;                     /* compiled */
    uint32_t code_offset;
    uintptr_t handles; /* entry: the JNI handle blocks of the native code */
} rs_frame;

typedef struct rs_stack {
    uintptr_t thread, base;
    uintptr_t sp, fp, pc; /* of the next frame; an sp of 0 at the end */
    uintptr_t window_start, window_end;
    uintptr_t window[RS_STACK_WINDOW_WORDS];
} rs_stack;

/* On the agent's thread. If the JVM does not describe its frames, each stack is one unknown frame. */
void rs_frames_open(void);

/* Begins at a copy of a thread's JavaFrameAnchor. The stack lies from limit to base. */
void rs_stack_begin(rs_stack *stack, uintptr_t thread, const char *anchor, uintptr_t limit, uintptr_t base);
bool rs_stack_next(rs_stack *stack, rs_frame *frame);

/* 0 if it cannot be read. Words in rising order cost few system calls. */
uintptr_t rs_stack_word(rs_stack *stack, uintptr_t at);

/* The references that the compiled method at an address needs lie from start to end. False for other code. */
bool rs_constants_at(uintptr_t pc, uintptr_t *start, uintptr_t *end);

/* The class that declares a method; 0 if it cannot be read. */
uintptr_t rs_method_holder(uintptr_t method);
