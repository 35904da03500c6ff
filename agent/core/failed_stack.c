#include "core/failed_stack.h"

#include "advice/wording.h"
#include "hotspot/java_frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALWAYS_SHOWN = 16, MOST_FRAMES = 65536 };

typedef struct walk {
    jvmtiEnv *jvmti;
    JNIEnv *jni;
    jvmtiFrameInfo *frames;
    jint depth;
    jmethodID shown[RS_OUT_OF_MEMORY_DEPTH]; /* by entry of the error's stack; NULL for a gap */
} walk;

static bool is_jdks(const walk *stack, jint index) {
    char name[RS_NAME_SIZE];
    rs_frame_name(stack->jvmti, stack->jni, &stack->frames[index], name, sizeof name);
    return rs_belongs_to_jdk(name);
}

/* Of a run of the JDK's frames, only the one that was called from outside tells the user something. */
static bool is_worth_room(const walk *stack, jint index) {
    if (stack->depth <= RS_OUT_OF_MEMORY_DEPTH || index < ALWAYS_SHOWN)
        return true;
    for (size_t i = 0; i < RS_COUNT(stack->shown); i++) {
        if (stack->shown[i] == stack->frames[index].method)
            return false;
    }
    return !is_jdks(stack, index) || (index + 1 < stack->depth && !is_jdks(stack, index + 1));
}

/* Returns the number of frames that the entries cover. */
static jint name_frames(walk *stack, rs_out_of_memory *error) {
    jint covered = 0;
    for (jint i = 0; i < stack->depth && error->depth + (i > covered) < RS_OUT_OF_MEMORY_DEPTH; i++) {
        if (!is_worth_room(stack, i))
            continue;
        if (i > covered)
            (void)snprintf(error->stack[error->depth++], RS_NAME_SIZE, "... %d frame%s", i - covered,
                           i - covered == 1 ? "" : "s");
        stack->shown[error->depth] = stack->frames[i].method;
        rs_frame_name(stack->jvmti, stack->jni, &stack->frames[i], error->stack[error->depth++],
                      RS_NAME_SIZE);
        covered = i + 1;
    }
    return covered;
}

void rs_failed_stack_capture(jvmtiEnv *jvmti, JNIEnv *jni, jint skipped, rs_out_of_memory *error) {
    jint whole = 0;
    if ((*jvmti)->GetFrameCount(jvmti, NULL, &whole) != JVMTI_ERROR_NONE || whole <= skipped)
        return;
    whole -= skipped;
    jvmtiFrameInfo few[RS_OUT_OF_MEMORY_DEPTH];
    jint room = whole < MOST_FRAMES ? whole : MOST_FRAMES;
    jvmtiFrameInfo *many = room > RS_OUT_OF_MEMORY_DEPTH ? malloc((size_t)room * sizeof *many) : NULL;
    walk stack = {.jvmti = jvmti, .jni = jni, .frames = many ? many : few};
    if ((*jvmti)->GetStackTrace(jvmti, NULL, skipped, many ? room : RS_OUT_OF_MEMORY_DEPTH, stack.frames,
                                &stack.depth) == JVMTI_ERROR_NONE)
        error->omitted_frames = (uint32_t)(whole - name_frames(&stack, error));
    free(many);
}

bool rs_failed_stack_has_caller(const rs_out_of_memory *error) {
    for (uint32_t i = 0; i < error->depth; i++) {
        if (error->stack[i][0] != '.' && !rs_belongs_to_jdk(error->stack[i]))
            return true;
    }
    return false;
}

bool rs_failed_stack_is_handlers(const rs_out_of_memory *error) {
    for (uint32_t i = 0; i < error->depth; i++) {
        if (strstr(error->stack[i], "java.lang.Thread.dispatchUncaughtException"))
            return true;
    }
    return false;
}
