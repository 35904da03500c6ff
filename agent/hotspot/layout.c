#include "hotspot/layout.h"

#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <stdatomic.h>

enum { MAX_KLASS = 768, WORD = sizeof(uintptr_t) };
/* The parts of a class's layout helper, which is an instance's size or, if negative, describes an array. */
enum { HEADER_SHIFT = 16, ELEMENT_SHIFT_MASK = 63, TAG_SHIFT = 30, TAG_REFERENCES = 2 };

rs_layout rs_heap_layout;

static struct {
    ptrdiff_t helper, vtable_length, itable_length, map_words, reference_type;
    size_t instance_bytes, array_bytes;
    uintptr_t mirror, chunk; /* the classes java.lang.Class and StackChunk */
    uint8_t soft, final;     /* reference types, whose numbers vary */
} klasses;

static _Atomic bool is_open; /* publishes rs_heap_layout and klasses */

bool rs_layout_is_open(void) {
    return atomic_load_explicit(&is_open, memory_order_acquire);
}

static bool read_encoding(const char *types, const char *base_field, const char *shift_field, uintptr_t *base,
                          unsigned *shift) {
    const uintptr_t *base_at = rs_vm_static(types, base_field);
    const unsigned *shift_at = rs_vm_static(types, shift_field);
    if (!base_at || !shift_at)
        return false;
    *base = *base_at;
    *shift = *shift_at;
    return true;
}

static bool read_header(rs_layout *layout) {
    bool compact = rs_flag("UseCompactObjectHeaders", 0);
    bool narrow_klass = rs_flag("UseCompressedClassPointers", 1);
    layout->reference_size = rs_flag("UseCompressedOops", 0) ? 4 : WORD;
    layout->alignment = (uint32_t)rs_flag("ObjectAlignmentInBytes", WORD);
    layout->smallest = compact ? WORD : 2 * WORD;
    layout->word_offset = compact ? 0 : WORD;
    layout->word_shift = compact ? (unsigned)rs_vm_constant("markWord::klass_shift", 0) : 0;
    layout->word_mask = narrow_klass ? UINT32_MAX : UINT64_MAX;
    layout->moved_bits = (uint32_t)rs_vm_constant("markWord::marked_value|markOopDesc::marked_value", 0);
    layout->fresh_mask = ((UINT64_C(1) << layout->word_shift) - 1) &
                         ~(uint64_t)rs_vm_constant("markWord::age_mask_in_place", 0);
    layout->fresh_bits = (uint64_t)rs_vm_constant("markWord::unlocked_value", 1);
    layout->length_offset = compact ? WORD : WORD + (narrow_klass ? 4 : WORD);
    return (layout->reference_size == WORD ||
            read_encoding("CompressedOops|Universe", "_base|_narrow_oop._base", "_shift|_narrow_oop._shift",
                          &layout->narrow_base, &layout->narrow_shift)) &&
           (!narrow_klass ||
            read_encoding("CompressedKlassPointers|Universe", "_base|_narrow_klass._base",
                          "_shift|_narrow_klass._shift", &layout->klass_base, &layout->klass_shift));
}

static bool read_mirror_offset(const char *name, uint32_t *offset) {
    const uint32_t *value = rs_vm_static("java_lang_Class", name);
    *offset = value ? *value : 0;
    return *offset != 0;
}

static bool read_tables(rs_layout *layout) {
    const rs_vm_field wanted[] = {{&klasses.helper, "Klass", "_layout_helper"},
                                  {&klasses.vtable_length, "InstanceKlass", "_vtable_len"},
                                  {&klasses.itable_length, "InstanceKlass", "_itable_len"},
                                  {&klasses.map_words, "InstanceKlass", "_nonstatic_oop_map_size"},
                                  {&klasses.reference_type, "InstanceKlass", "_reference_type"}};
    klasses.instance_bytes = rs_vm_size("InstanceKlass");
    klasses.array_bytes = rs_vm_size("ArrayKlass");
    return rs_vm_find(wanted, RS_COUNT(wanted)) && klasses.instance_bytes <= MAX_KLASS &&
           read_mirror_offset("_klass_offset", &layout->mirror_klass_offset) &&
           read_mirror_offset("_oop_size_offset", &layout->mirror_words_offset) &&
           read_mirror_offset("_static_oop_field_count_offset", &layout->mirror_statics_offset);
}

bool rs_layout_read_tables(void) {
    return read_header(&rs_heap_layout) && read_tables(&rs_heap_layout);
}

bool rs_layout_take_classes(const rs_special_klasses *special) {
    klasses.mirror = special->mirror;
    klasses.chunk = special->chunk;
    klasses.soft = (uint8_t)rs_word_at(special->soft + (uintptr_t)klasses.reference_type);
    klasses.final = (uint8_t)rs_word_at(special->final + (uintptr_t)klasses.reference_type);
    return klasses.mirror && klasses.soft && klasses.final;
}

void rs_layout_set_open(void) {
    atomic_store_explicit(&is_open, true, memory_order_release);
}

uintptr_t rs_mirror_class_klass(void) {
    return klasses.mirror;
}

static rs_form instance_form(uintptr_t klass, const char *copy) {
    uint8_t type = RS_FIELD(uint8_t, copy, klasses.reference_type);
    if (klass == klasses.mirror)
        return RS_FORM_MIRROR;
    if (klass == klasses.chunk)
        return RS_FORM_STACK_CHUNK;
    if (type == klasses.soft)
        return RS_FORM_SOFT_REFERENCE;
    if (type == klasses.final)
        return RS_FORM_FINAL_REFERENCE;
    return type ? RS_FORM_WEAK_REFERENCE : RS_FORM_INSTANCE;
}

/* A class is a C++ object of libjvm's. CDS copies the table of methods, so test the first method. */
static bool is_jvm_vtable(uintptr_t table) {
    static _Atomic uintptr_t proven;
    if (table && table == atomic_load_explicit(&proven, memory_order_relaxed))
        return true;
    if (!rs_vm_owns(rs_word_at(table)))
        return false;
    atomic_store_explicit(&proven, table, memory_order_relaxed);
    return true;
}

bool rs_shape_read(uintptr_t klass, rs_shape *shape) {
    _Alignas(uintptr_t) char copy[MAX_KLASS];
    if (klass % WORD || !klasses.mirror)
        return false;
    /* An array's class is the shorter, and may be the last thing in its mapping. */
    bool whole = rs_read_safely(copy, klass, klasses.instance_bytes);
    if ((!whole && !rs_read_safely(copy, klass, klasses.array_bytes)) ||
        !is_jvm_vtable(RS_FIELD(uintptr_t, copy, 0)))
        return false;
    int32_t helper = RS_FIELD(int32_t, copy, klasses.helper);
    if (helper < 0) {
        bool references = (uint32_t)helper >> TAG_SHIFT == TAG_REFERENCES;
        *shape = (rs_shape){.bytes = (uint8_t)((uint32_t)helper >> HEADER_SHIFT),
                            .form = references ? RS_FORM_REFERENCE_ARRAY : RS_FORM_VALUE_ARRAY,
                            .element_shift = (uint8_t)(helper & ELEMENT_SHIFT_MASK)};
        return shape->element_shift <= 3 && shape->bytes > rs_heap_layout.length_offset &&
               shape->bytes <= 3 * WORD;
    }
    if (!whole)
        return false;
    uint32_t runs = RS_FIELD(uint32_t, copy, klasses.map_words);
    uintptr_t tables = (uintptr_t)RS_FIELD(uint32_t, copy, klasses.vtable_length) +
                       RS_FIELD(uint32_t, copy, klasses.itable_length);
    *shape = (rs_shape){.bytes = (uint32_t)helper / WORD * WORD,
                        .form = (uint8_t)instance_form(klass, copy),
                        .run_count = (uint16_t)runs,
                        .runs = klass + klasses.instance_bytes + tables * WORD};
    return shape->bytes >= rs_heap_layout.smallest && shape->bytes <= RS_MAX_INSTANCE && runs <= UINT16_MAX;
}

/* The top frame's saved frame pointer and return address lie below the stack pointer. */
enum { CHUNK_WORDS_BELOW_SP = 2, CHUNK_PASSED = 1 << 3, CHUNK_HAS_MAP = 1 << 4 };

rs_chunk rs_chunk_read(const rs_layout *layout, const char *object) {
    uint64_t sp = rs_u32_at(object, layout->chunk_sp_offset);
    int flags = layout->chunk_flags_offset ? object[layout->chunk_flags_offset] : 0;
    return (rs_chunk){.words = rs_u32_at(object, layout->chunk_words_offset),
                      .first_word = sp < CHUNK_WORDS_BELOW_SP ? 0 : sp - CHUNK_WORDS_BELOW_SP,
                      .mapped = flags & CHUNK_HAS_MAP,
                      .passed = flags & CHUNK_PASSED};
}
