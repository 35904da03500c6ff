#include "hotspot/description.h"

#include "hotspot/class_list.h"
#include "hotspot/class_traits.h"
#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/roots.h"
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

static bool read_class(uintptr_t klass, rs_shape *shape, rs_field_run *runs, size_t room) {
    return rs_shape_read(klass, shape) && shape->run_count <= room &&
           (!shape->run_count || rs_read_safely(runs, shape->runs, shape->run_count * sizeof *runs));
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
                                  .uncolour = rs_references_are_coloured() ? rs_coloured_address : NULL,
                                  .visit_stack_word = rs_visit_stack_word,
                                  .read_chunk = rs_chunk_read,
                                  .read_class = read_class,
                                  .read_traits = rs_class_traits_read};
    rs_class_traits_open(jni, &heap->layout);
    return rs_class_list_read(jvmti, jni, heap);
}

void rs_description_free(rs_heap_description *heap) {
    rs_class_list_free(heap);
}
