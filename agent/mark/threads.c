#include "mark/threads.h"

uint32_t rs_label_in_thread(rs_worker *worker, const rs_object_view *thread, uint32_t label) {
    rs_mark *mark = worker->mark;
    uint32_t offset = mark->classes.infos[thread->class->id].traits.offsets[RS_THREAD_NATIVE];
    uintptr_t native = 0;
    memcpy(&native, thread->start + offset, sizeof native);
    uint32_t pool = offset && native ? mark->plan.pool_of_thread(mark->plan.roots, native) : 0;
    rs_field threads = {.kind = RS_HOLDER_THREADS, .owner = pool};
    return pool ? rs_worker_cross(worker, label, rs_fields_id(&mark->labels.fields, pool, threads)) : label;
}

/* In the first pass a path from a static field says more than one from a thread. */
void rs_follow_thread_field(rs_worker *worker, uint64_t slot, uint64_t target, uint32_t label,
                            uint32_t field) {
    const rs_mark *mark = worker->mark;
    bool serves = mark->labels.fields.list[field].serves;
    label = rs_worker_cross(worker, serves ? rs_worker_cross(worker, label, RS_FIELD_PASSING) : label, field);
    uint16_t rank = mark->pass == RS_PASS_SETS ? mark->labels.sets.ranks[label]
                    : serves                   ? RS_RANK_STACK
                                               : RS_RANK_THREADS;
    rs_follow_later(worker, slot, target, label, rank > mark->rank ? rank : mark->rank);
}

static uint32_t field_on_path(rs_labels *labels, uint32_t label) {
    uint32_t id = label % 2 ? 0 : labels->paths.nodes[label / 2].field;
    rs_field *field = &labels->fields.list[id];
    if (id < RS_FIRST_FIELD || field->kind > RS_HOLDER_FIELD)
        return 0;
    __atomic_store_n(&field->has_thread_local, true, __ATOMIC_RELAXED);
    return id;
}

uint32_t rs_field_of_thread_local(rs_mark *mark, uint64_t position) {
    if (!rs_zone_of_object(&mark->map, position) || !rs_is_marked(&mark->map, position))
        return 0;
    uint32_t label = rs_label_of(mark, position);
    if (mark->pass == RS_PASS_PATHS)
        return field_on_path(&mark->labels, label);
    const rs_sets *sets = &mark->labels.sets;
    for (size_t i = 0; i < RS_SET_WORDS; i++) {
        uint64_t bits = sets->list[label].words[i] & sets->thread_locals.words[i];
        if (bits)
            return sets->fields[i * 64 + (size_t)__builtin_ctzl(bits)];
    }
    return 0;
}
