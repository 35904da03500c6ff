#include "sampling/owners.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "snapshot/common.h"

/* Unloading a class and reusing its memory takes a whole collection, so a check holds for a while. */
#define CHECK_HOLDS_MS 200

static size_t slot_of(uintptr_t key, size_t slots) {
    return (key * UINT64_C(0x9E3779B97F4A7C15) >> 32) % slots;
}

/* NULL if it is no class. */
static rs_known_class *class_of(rs_owners *owners, uintptr_t klass, uint32_t now_ms) {
    if (!klass)
        return NULL;
    rs_known_class *known = &owners->classes[slot_of(klass, RS_KNOWN_CLASSES)];
    if (known->klass != klass || now_ms - known->checked_ms + 1 > CHECK_HOLDS_MS) {
        uintptr_t identity = rs_klass_identity(klass);
        if (known->klass != klass || known->identity != identity) {
            *known = (rs_known_class){.klass = klass};
            known->identity = identity && rs_shape_read(klass, &known->shape) ? identity : 0;
        }
        known->checked_ms = now_ms;
    }
    return known->identity ? known : NULL;
}

static rs_name name_of(rs_known_class *known, rs_names *names) {
    char name[RS_NAME_SIZE];
    if (!known->name && rs_klass_name(known->klass, name, sizeof name))
        known->name = rs_names_add(names, name);
    return known->name;
}

static rs_name field_of(rs_owners *owners, rs_names *names, const rs_known_class *owner, uint32_t offset,
                        bool is_static) {
    rs_known_field *known = &owners->fields[slot_of(owner->klass + offset, RS_KNOWN_FIELDS)];
    if (known->klass != owner->klass || known->identity != owner->identity || known->offset != offset ||
        known->is_static != is_static) {
        char name[RS_NAME_SIZE];
        *known = (rs_known_field){owner->klass, owner->identity, offset, is_static, 0};
        if (rs_field_name(owner->klass, offset, is_static, name, sizeof name))
            known->name = rs_names_add(names, name);
    }
    return known->name;
}

static uintptr_t klass_of(const rs_captured_object *object) {
    return rs_word_klass(&rs_heap_layout, rs_class_word(&rs_heap_layout, object->header));
}

static bool is_array(const rs_shape *shape) {
    return shape->form >= RS_FORM_VALUE_ARRAY;
}

/* What follows the fields of a mirror or a stack chunk is left out: its size is not in the header. */
static uint64_t bytes_of(const rs_shape *shape, const rs_captured_object *object) {
    return is_array(shape) ? rs_object_bytes(&rs_heap_layout, shape, object->header) : shape->bytes;
}

/* A register may also point into the middle of an object, at data that looks like a header. Then two
 * objects seem to hold the address, and neither is believed. */
static const rs_captured_object *only_owner(rs_owners *owners, const rs_capture *capture,
                                            const rs_sample *sample) {
    const rs_captured_object *owner = NULL;
    const rs_captured_object *mirror = NULL;
    for (const rs_captured_object *object = capture->objects;
         object < capture->objects + capture->object_count; object++) {
        if (!object->start || object->start > sample->address)
            continue;
        const rs_known_class *known = class_of(owners, klass_of(object), sample->time_ms);
        uint64_t offset = sample->address - object->start;
        if (known && offset < bytes_of(&known->shape, object)) {
            if (owner)
                return NULL;
            owner = object;
        } else if (known && known->shape.form == RS_FORM_MIRROR && offset < RS_LARGEST_MIRROR &&
                   (!mirror || object->start > mirror->start)) {
            mirror = object;
        }
    }
    return owner ? owner : mirror;
}

/* Until a new object's header is written, that memory holds the header of whatever died there. That
 * is a plain store: an ordered one goes to a field, though a register points right at it too. */
static bool may_be_new(const rs_capture *capture, const rs_use *use) {
    for (uint32_t i = 0; i < capture->object_count; i++) {
        if (capture->objects[i].start == use->address)
            return use->stores && !use->loads && !use->ordered;
    }
    return false;
}

/* Which class a mirror stands for is not in its header, so this needs the mirror to be still there. */
static bool find_static(rs_owners *owners, rs_names *names, uintptr_t mirror, rs_sample *sample) {
    rs_known_class *owner =
        sample->moved ? NULL : class_of(owners, rs_mirrored_klass(mirror), sample->time_ms);
    if (!owner || is_array(&owner->shape))
        return false;
    rs_name field = field_of(owners, names, owner, (uint32_t)(sample->address - mirror), true);
    sample->class_name = field ? name_of(owner, names) : 0;
    sample->field = sample->class_name ? field : 0;
    sample->is_static = sample->field != 0;
    return sample->is_static;
}

uintptr_t rs_find_owner(rs_owners *owners, rs_names *names, const rs_capture *capture, const rs_use *use,
                        rs_sample *sample) {
    const rs_captured_object *object =
        !rs_layout_is_open() || may_be_new(capture, use) ? NULL : only_owner(owners, capture, sample);
    rs_known_class *owner = object ? class_of(owners, klass_of(object), sample->time_ms) : NULL;
    if (!owner)
        return 0;
    const rs_shape *shape = &owner->shape;
    uint64_t offset = sample->address - object->start;
    if (!is_array(shape) && offset >= shape->bytes)
        return find_static(owners, names, object->start, sample) ? object->start : 0;

    rs_name field = is_array(shape) ? 0 : field_of(owners, names, owner, (uint32_t)offset, false);
    bool in_header = !field && offset < (is_array(shape) ? shape->bytes : RS_LONGEST_HEADER);
    if ((in_header && !use->loads) || !name_of(owner, names))
        return 0;
    sample->class_name = owner->name;
    sample->field = in_header ? rs_names_add(names, "(header)") : field;
    if (is_array(shape) && !in_header) {
        sample->field = rs_names_add(names, "[]");
        sample->element = (uint32_t)((offset - shape->bytes) >> shape->element_shift);
        sample->element_bytes = (uint8_t)(1U << shape->element_shift);
    }
    return object->start;
}
