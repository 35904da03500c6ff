#include "mark/special.h"

#include "mark/chunks.h"
#include "mark/inspector.h"
#include "mark/references.h"
#include "mark/tally.h"
#include "mark/threads.h"
#include "mark/watched.h"

enum { STEPS_A_CARD = 32 };

/* An object whose references are being followed. */
typedef struct visit {
    rs_scanner scanner;
    rs_variant variant;
    rs_object_view object;
    uint64_t position;
    uint32_t label;
    bool again; /* its slices have been made before */
    bool watched;
    bool noted; /* it has a field whose instances are */
} visit;

/* False if there is nothing special about it. */
static bool scan_special_field(visit *at, uint32_t offset, uint32_t id) {
    rs_worker *worker = at->scanner.worker;
    const rs_field *field = &worker->mark->labels.fields.list[id];
    const char *slot = at->object.start + offset;
    bool noted = __atomic_load_n(&field->noting, __ATOMIC_RELAXED);
    bool late =
        field->serves || (at->object.class->role == RS_ROLE_THREAD && at->variant.pass == RS_PASS_PATHS);
    uint64_t target = 0;
    at->noted |= noted;
    if (!(noted || late) || !rs_decode(&at->scanner, at->variant, slot, &target))
        return false;
    uint32_t label = noted ? rs_note_instance(worker, at->position, offset, id, at->label) : at->label;
    if (late)
        rs_follow_thread_field(worker, at->position + offset, target, label, id);
    else
        rs_scan_slot(&at->scanner, at->variant, slot, at->position + offset, label, id);
    return true;
}

static void scan_field(visit *at, uint32_t offset, uint32_t field) {
    const char *slot = at->object.start + offset;
    uint64_t target = 0;
    if (at->watched && rs_decode(&at->scanner, at->variant, slot, &target))
        rs_watch(at->scanner.worker->mark, (rs_watched_slot){.object = at->position,
                                                             .target = target,
                                                             .class = at->object.class,
                                                             .offset = offset,
                                                             .field = field});
    rs_keep_room(&at->scanner);
    if (!field || at->variant.pass == RS_PASS_PLAIN || !scan_special_field(at, offset, field))
        rs_scan_slot(&at->scanner, at->variant, slot, at->position + offset, at->label, field);
}

static void scan_fields(visit *at) {
    const rs_class *class = at->object.class;
    const rs_field_run *runs = (const rs_field_run *)class->shape.runs;
    uint32_t postponed = rs_local_value_offset(at->scanner.worker->mark, class);
    for (uint32_t i = 0, index = 0; i < class->shape.run_count; i++) {
        for (uint32_t k = 0; k < runs[i].count; k++, index++) {
            uint32_t offset = runs[i].offset + k * (uint32_t)rs_slot_size(at->variant);
            if (offset != postponed)
                scan_field(at, offset, class->fields ? class->fields[index] : 0);
        }
    }
}

/* Its elements, if they are few and in its bin; otherwise they go in slices. */
static void scan_array(visit *at) {
    rs_worker *worker = at->scanner.worker;
    const rs_heap_map *map = at->scanner.map;
    uint64_t count = rs_u32_at(at->object.start, map->heap->layout.length_offset);
    uint64_t start = at->position + at->object.class->shape.bytes;
    uint64_t end = start + count * rs_slot_size(at->variant);
    if (!count || end > at->position + at->object.bytes)
        return;
    bool small = count <= RS_SLICE_SLOTS && end <= rs_bin_end(map, at->position);
    const char *slots = small ? rs_view(worker, start, end - start) : NULL;
    if (slots) {
        rs_scan_elements(&at->scanner, at->variant, slots, start, count, at->label);
        worker->steps += (uint32_t)count / 4;
    } else if (!at->again) {
        worker->stats->arrays_split++;
        rs_worker_split(worker, RS_NO_FRAMES, start, end, at->label);
    }
}

static void scan_statics(visit *at) {
    rs_worker *worker = at->scanner.worker;
    rs_mark *mark = worker->mark;
    const rs_layout *layout = &mark->heap->layout;
    const char *mirror = at->object.start;
    uint32_t size = layout->reference_size;
    uint32_t first = at->object.class->shape.bytes;
    uint64_t end = first + (uint64_t)rs_u32_at(mirror, layout->mirror_statics_offset) * size;
    uintptr_t klass = 0;
    memcpy(&klass, mirror + layout->mirror_klass_offset, sizeof klass);
    const rs_class_info *info = rs_classes_mirrored(&mark->classes, klass);
    if (info && info->unit)
        rs_worker_reach_unit(worker, info->unit, at->label);
    bool named = mark->pass != RS_PASS_PLAIN && info && !(info->traits.flags & RS_TRAIT_PLUMBING_STATICS);
    for (uint32_t offset = first; offset < end && end <= at->object.bytes; offset += size) {
        uint64_t target = 0;
        if (!rs_decode(&at->scanner, at->variant, mirror + offset, &target))
            continue;
        rs_field field = {.kind = RS_HOLDER_STATIC, .owner = klass, .offset = offset};
        scan_field(at, offset,
                   named ? rs_fields_id(&mark->labels.fields, info->traits.name_key + rs_mix(end), field)
                         : 0);
    }
}

/* Returns whether it has a field whose instances are noted. */
static bool scan_references(rs_worker *worker, uint64_t position, rs_object_view object, uint32_t label,
                            bool again) {
    const rs_class *class = object.class;
    if (class->shape.form == RS_FORM_VALUE_ARRAY)
        return false;
    if (class->role == RS_ROLE_THREAD && worker->mark->pass != RS_PASS_PLAIN)
        label = rs_label_in_thread(worker, &object, label);
    visit at = {rs_scanner_open(worker),
                rs_variant_of(worker->mark),
                object,
                position,
                label,
                again,
                rs_is_watched(worker, class),
                false};
    if (at.watched && worker->sightings[class->id] < RS_WATCHED_INSTANCES)
        worker->sightings[class->id]++;
    scan_fields(&at);
    if (class->shape.form == RS_FORM_REFERENCE_ARRAY)
        scan_array(&at);
    else if (class->shape.form == RS_FORM_MIRROR)
        scan_statics(&at);
    else if (class->shape.form == RS_FORM_STACK_CHUNK)
        rs_scan_chunk(&at.scanner, position, &object, label);
    else if (class->shape.form != RS_FORM_INSTANCE)
        rs_scan_reference(&at.scanner, position, &object, label);
    rs_scanner_close(&at.scanner);
    return at.noted;
}

const rs_class *rs_scan_any_object(rs_worker *worker, uint64_t position, uint32_t label) {
    rs_object_view object = rs_worker_object_at(worker, position);
    if (!object.class) {
        rs_mark_reject(worker, position);
        return NULL;
    }
    rs_count_object(worker, position, &object, label);
    rs_inspect(worker, object.class, object.start, position, label);
    bool noted = scan_references(worker, position, object, label, false);
    return noted ? NULL : object.class;
}

void rs_resume_any_object(rs_worker *worker, uint64_t position, const rs_object_view *object) {
    (object->class->shape.form == RS_FORM_STACK_CHUNK ? rs_resume_chunk
                                                      : rs_resume_reference)(worker, position, object);
}

/* Black marks do not tell in which half of their pair the object starts, but a known class word does. */
static void rescan_pair(rs_worker *worker, uint64_t position) {
    const rs_mark *mark = worker->mark;
    const rs_layout *layout = &mark->heap->layout;
    const char *header = rs_view(worker, position, layout->smallest);
    if (mark->map.bit_shift > RS_LEAST_BIT_SHIFT &&
        !(header && rs_classes_find(&mark->classes.table, rs_class_word(layout, header))))
        position += sizeof(uint64_t);
    rs_object_view object = rs_worker_object_at(worker, position);
    if (object.class)
        scan_references(worker, position, object, rs_label_of(mark, position), true);
}

static uint64_t black_pairs(const rs_heap_map *map, size_t word) {
    uint64_t marks = __atomic_load_n(&map->marks[word], __ATOMIC_ACQUIRE);
    return marks & marks >> 1 & RS_EVEN_BITS;
}

void rs_rescan_bin(rs_worker *worker, uint64_t start) {
    const rs_heap_map *map = &worker->mark->map;
    size_t bin = start >> map->bin_shift;
    if (!(map->bins[bin].written & RS_MARKS) || !rs_zone_at(map, start))
        return;
    rs_worker_enter(worker, start);
    worker->steps += (uint32_t)rs_worker_copy_cards(worker, bin, map->marks) * STEPS_A_CARD;
    for (size_t word = rs_bit_of(map, start) / 64; word < rs_bit_of(map, rs_bin_end(map, start)) / 64;
         word++) {
        for (uint64_t black = black_pairs(map, word); black; black &= black - 1) {
            uint64_t position = rs_lowest_position(map, word, black);
            if (position < start)
                continue;
            rescan_pair(worker, position);
            /* That object could not be read, so none of its references is counted yet. */
            if (worker->cache->interrupted) {
                rs_worker_push(worker, rs_packet(RS_PACKET_STALE, position));
                return;
            }
        }
    }
}
