#include "mark/references.h"

#include "mark/postponed.h"
#include "mark/threads.h"

enum { VOTING_PART = 16, MOST_SLOTS = 3 };

/* The referent, the link, or a thread-local value. */
typedef struct weak_slot {
    uint32_t offset;
    uint64_t target;
    uint32_t field;
    uint16_t rank;
} weak_slot;

/* A concurrent collector frees a dead referent's zone before it has cleared the reference. */
static bool decode_weakly(const rs_scanner *scanner, const char *slot, uint64_t *target) {
    rs_variant variant = rs_variant_of(scanner->worker->mark);
    return rs_decode(scanner, variant, slot, target) && *target < scanner->map->span &&
           (variant.copied || rs_heap_map_holds(scanner->map, *target, scanner->map->heap->layout.smallest));
}

static bool read_referent(const rs_scanner *scanner, const rs_object_view *object, weak_slot *slot) {
    const rs_mark *mark = scanner->worker->mark;
    const rs_layout *layout = &mark->heap->layout;
    rs_form form = object->class->shape.form;
    uint64_t next = 0;
    bool queued =
        rs_decode(scanner, rs_variant_of(mark), object->start + layout->reference_next_offset, &next);
    *slot = (weak_slot){.offset = layout->referent_offset};
    if (form == RS_FORM_SOFT_REFERENCE) {
        /* A survey has to guess at stacks, and a cache in a local variable is a cache all the same. */
        slot->field = RS_FIELD_SOFT;
        slot->rank = mark->rank >= RS_RANK_GUESSED ? RS_RANK_GUESSED_SOFT : RS_RANK_SOFT;
    } else if (form == RS_FORM_FINAL_REFERENCE) {
        slot->field = queued ? RS_FIELD_FINALIZER : RS_FIELD_PASSING;
        slot->rank = !queued                       ? RS_RANK_FINAL
                     : mark->rank < RS_RANK_QUEUED ? RS_RANK_QUEUED
                                                   : RS_RANK_FINALIZING;
    }
    /* Old builds of JDK 8 queue a phantom reference uncleared, and keep its referent. */
    return (form != RS_FORM_WEAK_REFERENCE || queued) &&
           decode_weakly(scanner, object->start + slot->offset, &slot->target);
}

/* The link keeps the references that wait to be queued. A collector that is marking uses it too, for lists
 * that keep nothing, so it counts as a guess. */
static bool read_link(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                      weak_slot *slot) {
    *slot = (weak_slot){.offset = scanner->map->heap->layout.reference_discovered_offset,
                        .field = RS_FIELD_GUESSED,
                        .rank = RS_RANK_GUESSED};
    return slot->offset && decode_weakly(scanner, object->start + slot->offset, &slot->target) &&
           slot->target != position;
}

static bool read_local_value(const rs_scanner *scanner, const rs_object_view *object, weak_slot *slot) {
    rs_mark *mark = scanner->worker->mark;
    uint64_t key = 0;
    *slot = (weak_slot){.offset = rs_local_value_offset(mark, object->class), .rank = RS_RANK_THREAD_LOCALS};
    if (!slot->offset || !decode_weakly(scanner, object->start + slot->offset, &slot->target))
        return false;
    if (mark->rank >= slot->rank &&
        decode_weakly(scanner, object->start + mark->heap->layout.referent_offset, &key))
        slot->field = rs_field_of_thread_local(mark, key);
    return true;
}

/* Returns how many there are. */
static size_t read_slots(const rs_scanner *scanner, uint64_t position, const rs_object_view *object,
                         weak_slot slots[MOST_SLOTS]) {
    size_t count = read_referent(scanner, object, &slots[0]);
    count += read_local_value(scanner, object, &slots[count]);
    return count + read_link(scanner, position, object, &slots[count]);
}

/* Only the second pass has anything to add to an object that is marked. */
static void postpone_slot(rs_mark *mark, uint64_t position, const weak_slot *slot) {
    if (mark->pass == RS_PASS_SETS || !rs_is_marked(&mark->map, slot->target))
        rs_postpone(mark, position, slot->rank);
}

void rs_scan_reference(rs_scanner *scanner, uint64_t position, const rs_object_view *object, uint32_t label) {
    rs_worker *worker = scanner->worker;
    rs_mark *mark = worker->mark;
    weak_slot slots[MOST_SLOTS];
    for (size_t i = 0, count = read_slots(scanner, position, object, slots); i < count; i++) {
        uint32_t zone = rs_zone_of_object(&mark->map, slots[i].target);
        if (slots[i].rank <= mark->rank) {
            rs_follow(scanner, rs_variant_of(mark), position + slots[i].offset, slots[i].target,
                      rs_worker_cross(worker, label, slots[i].field));
            continue;
        }
        if (zone)
            rs_sums_add(&worker->references, zone, 1);
        postpone_slot(mark, position, &slots[i]);
    }
}

/* Counts an object that waits for its finalizer. Now and then its class gets a vote. */
static void count_finalizable(rs_worker *worker, uint64_t target) {
    uint32_t before = atomic_fetch_add(&worker->mark->map.zones[worker->zone].finalizable, 1);
    const rs_class *class = before % VOTING_PART ? NULL : rs_worker_object_at(worker, target).class;
    rs_majority *vote = &worker->finalizable;
    if (class && (!vote->lead || class->id == vote->class_id))
        *vote = (rs_majority){class->id, vote->lead + 1};
    else if (class)
        vote->lead--;
}

/* The matrix has counted it already. */
static void follow_postponed(rs_worker *worker, uint64_t position, const weak_slot *slot) {
    rs_mark *mark = worker->mark;
    uint32_t zone = rs_zone_of_object(&mark->map, slot->target);
    uint32_t label = rs_worker_cross(worker, rs_label_of(mark, position), slot->field);
    if (!zone) {
        rs_follow_later(worker, position + slot->offset, slot->target, label, mark->rank);
        return;
    }
    if (worker->cache && rs_needs_remembering(worker, &mark->map, zone))
        rs_remember_slot(worker, position + slot->offset, label, mark->rank, zone);
    rs_mark_grey(worker, slot->target, label);
}

void rs_resume_reference(rs_worker *worker, uint64_t position, const rs_object_view *object) {
    rs_mark *mark = worker->mark;
    rs_scanner scanner = rs_scanner_open(worker);
    weak_slot slots[MOST_SLOTS];
    size_t count = read_slots(&scanner, position, object, slots);
    for (const weak_slot *slot = slots; slot < slots + count; slot++) {
        if (mark->rank == RS_RANK_QUEUED && slot->field == RS_FIELD_FINALIZER &&
            !rs_is_marked(&mark->map, slot->target))
            count_finalizable(worker, slot->target);
        if (slot->rank > mark->rank)
            postpone_slot(mark, position, slot);
        else
            follow_postponed(worker, position, slot);
    }
}
