#include "allocations/frame_names.h"

#include <stdlib.h>
#include <string.h>

/* The frame's entry in places, or the empty one that it would take. */
static uint16_t *place_of(rs_frame_names *names, const jvmtiFrameInfo *frame) {
    uint64_t key = (uintptr_t)frame->method + ((uint64_t)frame->location << 40);
    for (uint16_t hash = key * UINT64_C(0x9e3779b97f4a7c15) >> 48;; hash++) {
        uint16_t *place = &names->places[hash];
        if (!*place || memcmp(&names->frames[*place - 1].frame, frame, sizeof *frame) == 0)
            return place;
    }
}

const char *rs_frame_names_find(rs_frame_names *names, const jvmtiFrameInfo *frame) {
    uint16_t place = *place_of(names, frame);
    if (!place)
        return NULL;
    const char *name = names->frames[place - 1].name;
    return name ? name : "(unknown)";
}

void rs_frame_names_add(rs_frame_names *names, const jvmtiFrameInfo *frame, const char *name) {
    uint16_t *place = place_of(names, frame);
    if (*place || names->count == RS_MAX_FRAME_NAMES)
        return;
    names->frames[names->count++] = (rs_named_frame){.frame = *frame, .name = strdup(name)};
    *place = (uint16_t)names->count;
}

void rs_frame_names_want(rs_frame_names *names, const jvmtiFrameInfo *frame) {
    uint16_t place = *place_of(names, frame);
    if (place)
        names->frames[place - 1].wanted = true;
}

void rs_frame_names_sweep(rs_frame_names *names) {
    memset(names->places, 0, sizeof names->places);
    uint32_t before = names->count;
    names->count = 0;
    for (uint32_t i = 0; i < before; i++) {
        rs_named_frame entry = names->frames[i];
        if (!entry.wanted) {
            free(entry.name);
            continue;
        }
        entry.wanted = false;
        names->frames[names->count++] = entry;
        *place_of(names, &entry.frame) = (uint16_t)names->count;
    }
}
