/* The names of sampled frames. The JVM may free a method as soon as it has returned, so a frame is named
 * while its thread is still in it, and its jmethodID is only ever compared afterwards. Pure logic, with no
 * lock. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

#define RS_MAX_FRAME_NAMES 24576

typedef struct rs_named_frame {
    jvmtiFrameInfo frame;
    char *name; /* NULL if there was no memory for it */
    bool wanted;
} rs_named_frame;

/* A zeroed one is empty. */
typedef struct rs_frame_names {
    uint32_t count;
    uint16_t places[UINT16_MAX + 1]; /* by hash: 1 + the place in frames, or 0 */
    rs_named_frame frames[RS_MAX_FRAME_NAMES];
} rs_frame_names;

/* NULL if the frame has not been added. */
const char *rs_frame_names_find(rs_frame_names *names, const jvmtiFrameInfo *frame);

/* Copies the name, unless the frame has one or there is no room. */
void rs_frame_names_add(rs_frame_names *names, const jvmtiFrameInfo *frame, const char *name);

/* A sweep frees the names that were not wanted since the sweep before. */
void rs_frame_names_want(rs_frame_names *names, const jvmtiFrameInfo *frame);
void rs_frame_names_sweep(rs_frame_names *names);
