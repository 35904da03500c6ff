#include "hotspot/description.h"

#include "hotspot/class_list.h"
#include "hotspot/class_traits.h"
#include "hotspot/code.h"
#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/collectors/zgc_forwarding.h"
#include "hotspot/fields.h"
#include "hotspot/frames.h"
#include "hotspot/guesses.h"
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/peek.h"
#include "os/memory.h"

typedef struct range_visit {
    rs_range_visitor *visitor;
    void *argument;
} range_visit;

static void visit_space(const rs_space *space, void *argument) {
    const range_visit *visit = argument;
    bool young =
        space->kind == RS_KIND_EDEN || space->kind == RS_KIND_SURVIVOR || space->kind == RS_KIND_YOUNG;
    visit->visitor(&(rs_heap_range){space->bottom, space->top, space->end, young,
                                    space->kind == RS_KIND_HUMONGOUS && !space->continues},
                   visit->argument);
}

static void visit_ranges(rs_range_visitor *visitor, void *argument) {
    rs_heap_visit(visit_space, &(range_visit){visitor, argument});
}

static bool covers(const rs_field_run *runs, size_t count, uint32_t offset) {
    for (size_t i = 0; i < count; i++) {
        if (offset - runs[i].offset < runs[i].count * rs_heap_layout.reference_size)
            return true;
    }
    return false;
}

static bool read_class(uintptr_t klass, rs_shape *shape, rs_field_run *runs, size_t room) {
    if (!rs_shape_read(klass, shape) || shape->run_count >= room ||
        (shape->run_count && !rs_read_safely(runs, shape->runs, shape->run_count * sizeof *runs)))
        return false;
    /* JDK 8 leaves Reference.next, which links a queue, out of the runs. */
    uint32_t next = rs_heap_layout.reference_next_offset;
    if (shape->form > RS_FORM_INSTANCE && shape->form < RS_FORM_MIRROR &&
        !covers(runs, shape->run_count, next))
        runs[shape->run_count++] = (rs_field_run){next, 1};
    return true;
}

static void visit_constants(uintptr_t pc, rs_address_visitor *visitor, void *argument) {
    uintptr_t start = 0;
    uintptr_t end = 0;
    if (rs_constants_at(pc, &start, &end))
        rs_guess_pointers(start, end, visitor, argument);
}

const char *rs_description_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_heap_description *heap) {
    const rs_heap_shape *shape = rs_heap_get_shape();
    *heap = (rs_heap_description){.layout = rs_heap_layout,
                                  .base = shape->base,
                                  .span = shape->span,
                                  .capacity = shape->capacity,
                                  .unit_shift = shape->unit_shift,
                                  .regions = shape->regions,
                                  .visit_ranges = visit_ranges,
                                  .region_at = rs_heap_region_at,
                                  .pause_count = rs_heap_pause_count,
                                  .settled = rs_heap_settled,
                                  .epoch = rs_heap_epoch,
                                  .epoch_at = rs_heap_epoch_at,
                                  .uncolour = rs_references_are_coloured() ? rs_coloured_address : NULL,
                                  .visit_stack_word = rs_visit_stack_word,
                                  .is_code = rs_code_contains,
                                  .visit_constants = visit_constants,
                                  .read_chunk = rs_chunk_read,
                                  .read_class = read_class,
                                  .read_traits = rs_class_traits_read,
                                  .segment_is_void = rs_segment_is_void};
    if (rs_references_are_coloured())
        rs_z_forwarding_keep_copies();
    rs_fields_open();
    rs_forget_segments();
    return rs_class_list_read(jvmti, jni, heap);
}

void rs_description_free(rs_heap_description *heap) {
    rs_class_list_free(heap);
    rs_z_forwarding_drop_copies();
}
