/* A heap in plain memory with a great number of objects of one kind, all held by one array. */
#pragma once

#include "mark/task.h"
#include "survey/trace.h"

#include "unit.h"

enum { SPAN = 256 << 20, REGION_SHIFT = 20, SLOT = 4, FIRST_SLOT = 16 };
enum { C_BYTES = 1, C_ARRAY, C_NODE, C_OWNER, C_QUEUE, C_SOFT, C_FINAL, C_WEAK, C_CHUNK, C_END };
/* The slots of a reference. A node has two, and so have a queue and any other owner of nodes. */
enum { REFERENT, NEXT, DISCOVERED };

static struct {
    char *memory;
    uint64_t top, root;
    rs_heap_description heap;
    rs_loaded_class classes[C_END];
    size_t class_count;
    void (*on_pause_count)(void);
    rs_mark mark;
    rs_task task;
    rs_candidates candidates;
    uint32_t epochs[RS_MAX_REGIONS];
} uniform;

/* Classes from C_END on are instances without fields, and are not listed. */
static inline bool uniform_read_class(uintptr_t klass, rs_shape *shape, rs_field_run *runs, size_t room) {
    static const rs_form forms[C_END] = {
        [C_BYTES] = RS_FORM_VALUE_ARRAY,   [C_ARRAY] = RS_FORM_REFERENCE_ARRAY,
        [C_SOFT] = RS_FORM_SOFT_REFERENCE, [C_FINAL] = RS_FORM_FINAL_REFERENCE,
        [C_WEAK] = RS_FORM_WEAK_REFERENCE, [C_CHUNK] = RS_FORM_STACK_CHUNK};
    rs_form form = klass < C_END ? forms[klass] : RS_FORM_INSTANCE;
    bool reference = klass >= C_SOFT && klass <= C_WEAK;
    bool nodes = klass >= C_NODE && klass <= C_QUEUE;
    *runs = reference ? (rs_field_run){FIRST_SLOT + NEXT * SLOT, 1} : (rs_field_run){FIRST_SLOT, 2};
    *shape = (rs_shape){.bytes = reference ? 32
                                 : nodes   ? 24
                                           : 16,
                        .form = form,
                        .element_shift = klass == C_ARRAY ? 2 : 0,
                        .run_count = reference || nodes};
    return room;
}

static inline rs_class_traits uniform_read_traits(uintptr_t klass) {
    return (rs_class_traits){.name_key = klass, .flags = klass == C_QUEUE ? RS_TRAIT_HEADS : 0};
}

static inline void uniform_visit_ranges(rs_range_visitor *visitor, void *argument) {
    uintptr_t base = uniform.heap.base;
    visitor(&(rs_heap_range){base, base + uniform.top, base + SPAN, false, false}, argument);
}

static inline int uniform_region_at(uintptr_t address) {
    return (int)((address - uniform.heap.base) >> REGION_SHIFT);
}

static inline uint64_t uniform_pause_count(void) {
    if (uniform.on_pause_count)
        uniform.on_pause_count();
    return 0;
}

static inline bool uniform_settled(void) {
    return true;
}

static inline uint32_t uniform_epoch(int region) {
    return (uint32_t)region;
}

static inline uint32_t uniform_epoch_at(uintptr_t address) {
    return uniform_epoch(uniform_region_at(address));
}

static inline void uniform_visit_unit(const void *units, uint32_t unit, bool careful,
                                      rs_root_visitor *visitor, void *argument) {
    (void)units, (void)unit, (void)careful;
    visitor(&(rs_root){uniform.heap.base + uniform.root, RS_ROOT_CLASS, 0}, argument);
}

static inline void uniform_visit_roots(void *source, bool guessed, rs_root_visitor *visitor, void *argument) {
    (void)source, (void)guessed, (void)visitor, (void)argument;
}

static inline bool uniform_visit_word(uintptr_t word, bool careful, rs_address_visitor *visitor,
                                      void *argument) {
    (void)careful;
    return !word || visitor(word, argument);
}

static inline rs_chunk uniform_read_chunk(const rs_layout *layout, const char *object) {
    return (rs_chunk){.words = rs_u32_at(object, layout->chunk_words_offset)};
}

static inline void uniform_reset(void) {
    rs_release_unpaid(uniform.memory, SPAN);
    uniform.memory = rs_reserve_unpaid(SPAN);
    uniform.top = 16;
    uniform.on_pause_count = NULL;
    for (uintptr_t klass = 1; klass < C_END; klass++)
        uniform.classes[klass - 1].klass = klass;
    uniform.heap =
        (rs_heap_description){.layout = {.reference_size = SLOT,
                                         .narrow_base = (uintptr_t)uniform.memory,
                                         .narrow_shift = 3,
                                         .alignment = 8,
                                         .smallest = 16,
                                         .word_offset = 8,
                                         .word_mask = UINT32_MAX,
                                         .length_offset = 12,
                                         .chunk_words_offset = 12,
                                         .referent_offset = FIRST_SLOT + REFERENT * SLOT,
                                         .reference_next_offset = FIRST_SLOT + NEXT * SLOT,
                                         .reference_discovered_offset = FIRST_SLOT + DISCOVERED * SLOT},
                              .base = (uintptr_t)uniform.memory,
                              .span = SPAN,
                              .capacity = SPAN,
                              .unit_shift = REGION_SHIFT,
                              .regions = SPAN >> REGION_SHIFT,
                              .visit_ranges = uniform_visit_ranges,
                              .region_at = uniform_region_at,
                              .pause_count = uniform_pause_count,
                              .settled = uniform_settled,
                              .epoch = uniform_epoch,
                              .epoch_at = uniform_epoch_at,
                              .visit_stack_word = uniform_visit_word,
                              .read_chunk = uniform_read_chunk,
                              .read_class = uniform_read_class,
                              .read_traits = uniform_read_traits,
                              .classes = uniform.classes,
                              .class_count = C_END - 1,
                              .unit_count = 1,
                              .visit_unit = uniform_visit_unit};
}

/* The length is an array's, or the words of a stack chunk. */
static inline uint64_t uniform_new(uint32_t klass, uint32_t length) {
    uint64_t position = uniform.top;
    rs_shape shape;
    rs_field_run run;
    uniform_read_class(klass, &shape, &run, 1);
    memcpy(uniform.memory + position + 8, (uint32_t[]){klass, length}, 8);
    uniform.top += rs_object_bytes(&uniform.heap.layout, &shape, uniform.memory + position);
    return position;
}

static inline void uniform_set(uint64_t object, uint32_t slot, uint64_t target) {
    memcpy(uniform.memory + object + FIRST_SLOT + (uint64_t)slot * SLOT, &(uint32_t){(uint32_t)(target / 8)},
           SLOT);
}

static inline uint64_t uniform_get(uint64_t object, uint32_t slot) {
    return rs_u32_at(uniform.memory + object, FIRST_SLOT + slot * SLOT) * UINT64_C(8);
}

static inline void uniform_survey(const _Atomic uint64_t *expected) {
    rs_mark *mark = &uniform.mark;
    rs_trace_order order = {mark->plan.with_holders ? RS_PASS_PATHS : RS_PASS_PLAIN, expected, true,
                            uniform.epochs};
    rs_task_start(&uniform.task, mark);
    assert_int_not_equal(rs_trace(&uniform.task, &order).outcome, RS_TRACE_OVERTAKEN);
    if (!mark->plan.with_holders || !rs_mark_running(mark))
        return;
    rs_mark_need(mark, rs_choose_candidates(mark, &uniform.candidates) &&
                           rs_install_candidates(mark, &uniform.candidates));
    order.pass = RS_PASS_SETS;
    if (rs_mark_running(mark))
        assert_int_not_equal(rs_trace(&uniform.task, &order).outcome, RS_TRACE_OVERTAKEN);
}

typedef struct uniform_result {
    rs_ending ending;
    uint64_t live_bytes, finalizable, effort;
} uniform_result;

static inline uniform_result uniform_mark(uint32_t workers, bool concurrent, bool with_holders) {
    static const _Atomic bool never;
    static const _Atomic uint64_t nothing;
    rs_mark *mark = &uniform.mark;
    rs_mark_plan plan = {workers, concurrent, with_holders, uniform_visit_roots, .interrupt = &never};
    uniform_result result = {.ending = RS_MARK_OUT_OF_ROOM};
    if (rs_mark_open(mark, &uniform.heap, &plan) && rs_heap_map_update(&mark->map)) {
        if (concurrent) {
            uniform_survey(&nothing);
        } else {
            rs_task_prepare_scan(&uniform.task, mark);
            rs_task_scan(&uniform.task, &uniform.candidates);
        }
        rs_task_finish(&uniform.task);
        result.ending = mark->ending;
        result.live_bytes = result.ending ? 0 : rs_mark_live_bytes(mark, mark->counts);
        for (uint32_t zone = 0; zone < mark->map.zone_count; zone++)
            result.finalizable += mark->map.zones[zone].finalizable;
        for (uint32_t i = 0; i < workers; i++)
            result.effort += mark->workers[i].effort;
    }
    rs_mark_close(mark);
    return result;
}
