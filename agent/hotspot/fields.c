#include "hotspot/fields.h"

#include "hotspot/objects.h"
#include "hotspot/packed_numbers.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <stdlib.h>
#include <string.h>

#define ACC_STATIC 8
#define DEEPEST_CLASS 256
#define LONGEST_TABLE (1 << 20)

static struct layout {
    bool known;
    bool stream; /* from JDK 21, a stream of packed numbers; before it, rows of 16-bit slots */
    ptrdiff_t table, row_count, constants, super, name, data;
    const int *mirrored_klass;
    int64_t slots, access_slot, name_slot, low_slot, high_slot, tag_bits;
    uint32_t optional_flags; /* each of these that is set adds a number to a field's entry */
} at;

typedef struct query {
    uint32_t offset;
    bool is_static;
    const char *injected; /* if set, the name of a field that the JVM adds, whose offset is wanted */
    const char *declared; /* likewise for an instance field of the class's own */
    uintptr_t constants;  /* with that */
} query;

static bool open_rows(void) {
    at.table = rs_vm_offset("InstanceKlass", "_fields");
    at.row_count = rs_vm_offset("InstanceKlass", "_java_fields_count");
    at.slots = rs_vm_constant("FieldInfo::field_slots", -1);
    at.access_slot = rs_vm_constant("FieldInfo::access_flags_offset", -1);
    at.name_slot = rs_vm_constant("FieldInfo::name_index_offset", -1);
    at.low_slot = rs_vm_constant("FieldInfo::low_packed_offset", -1);
    at.high_slot = rs_vm_constant("FieldInfo::high_packed_offset", -1);
    at.tag_bits = rs_vm_constant("FIELDINFO_TAG_SIZE", -1);
    return at.table >= 0 && at.row_count >= 0 && at.slots > 0 && at.access_slot >= 0 && at.name_slot >= 0 &&
           at.low_slot >= 0 && at.high_slot >= 0 && at.tag_bits >= 0;
}

static bool open_stream(void) {
    static const char *const optional[] = {"FieldInfo::FieldFlags::_ff_initialized",
                                           "FieldInfo::FieldFlags::_ff_generic",
                                           "FieldInfo::FieldFlags::_ff_contended"};
    for (size_t i = 0; i < RS_COUNT(optional); i++) {
        int64_t bit = rs_vm_constant(optional[i], -1);
        if (bit < 0)
            return false;
        at.optional_flags |= 1U << bit;
    }
    return true;
}

bool rs_fields_open(void) {
    if (at.known)
        return true;
    at.constants = rs_vm_offset("InstanceKlass", "_constants");
    at.super = rs_vm_offset("Klass", "_super");
    at.name = rs_vm_offset("Klass", "_name");
    at.data = rs_vm_offset("Array<u1>", "_data");
    at.mirrored_klass = rs_vm_static("java_lang_Class", "_klass_offset");
    at.table = rs_vm_offset("InstanceKlass", "_fieldinfo_stream");
    at.stream = at.table >= 0;
    at.known = (at.stream ? open_stream() : open_rows()) && at.constants >= 0 && at.super >= 0 &&
               at.name >= 0 && at.data >= 0 && at.mirrored_klass;
    return at.known;
}

uintptr_t rs_follow(uintptr_t base, ptrdiff_t offset) {
    uintptr_t value = 0;
    return base && rs_read_safely(&value, base + (uintptr_t)offset, sizeof value) ? value : 0;
}

static uint32_t answer(query wanted, uint32_t name, uint32_t offset, uint32_t access) {
    char text[RS_NAME_SIZE];
    if (((access & ACC_STATIC) != 0) != wanted.is_static)
        return 0;
    if (!wanted.declared)
        return offset == wanted.offset ? name : 0;
    return rs_constant_text(wanted.constants, name, text, sizeof text) && strcmp(text, wanted.declared) == 0
               ? offset
               : 0;
}

/* The searches return the constant pool index of the field's name, or a named field's offset, or 0. */
static uint32_t search_rows(uintptr_t klass, const uint16_t *slots, size_t slot_count, query wanted) {
    uint16_t rows = 0;
    if (!rs_read_safely(&rows, klass + (uintptr_t)at.row_count, sizeof rows) ||
        rows * (size_t)at.slots > slot_count)
        return 0;
    for (; rows--; slots += at.slots) {
        uint32_t packed = (uint32_t)slots[at.high_slot] << 16 | slots[at.low_slot];
        uint32_t found = answer(wanted, slots[at.name_slot], packed >> at.tag_bits, slots[at.access_slot]);
        if (found)
            return found;
    }
    return 0;
}

/* Up to five bytes, each one more than a digit in base 64; a byte below 192 is the last. */
static uint32_t next_number(const uint8_t **next, const uint8_t *end) {
    return rs_next_packed(next, end, 1);
}

/* An injected field's name is an index into the JVM's own table of symbols. */
static bool is_jvm_symbol(uint32_t index, const char *name) {
    char text[RS_NAME_SIZE];
    uintptr_t symbols = (uintptr_t)rs_vm_static("Symbol", "_vm_symbols[0]");
    return rs_symbol_text(rs_follow(symbols, (ptrdiff_t)(index * sizeof symbols)), text, sizeof text) &&
           strcmp(text, name) == 0;
}

static uint32_t search_stream(const uint8_t *next, const uint8_t *end, query wanted) {
    uint32_t declared = next_number(&next, end);
    uint32_t injected = next_number(&next, end);
    for (uint32_t i = 0; i < declared + injected && next < end; i++) {
        uint32_t name = next_number(&next, end);
        next_number(&next, end); /* signature */
        uint32_t offset = next_number(&next, end);
        uint32_t access = next_number(&next, end);
        uint32_t found = i < declared && !wanted.injected ? answer(wanted, name, offset, access) : 0;
        if (found)
            return found;
        if (i >= declared && wanted.injected && is_jvm_symbol(name, wanted.injected))
            return offset;
        for (int extra = __builtin_popcount(next_number(&next, end) & at.optional_flags); extra; extra--)
            next_number(&next, end);
    }
    return 0;
}

static uint32_t search_class(uintptr_t klass, query wanted) {
    uintptr_t table = rs_follow(klass, at.table);
    uint32_t length = 0;
    if (!table || !rs_read_safely(&length, table, sizeof length) || !length || length > LONGEST_TABLE)
        return 0;
    size_t bytes = at.stream ? length : length * sizeof(uint16_t);
    void *copy = malloc(bytes);
    uint32_t index = 0;
    if (copy && rs_read_safely(copy, table + (uintptr_t)at.data, bytes))
        index = at.stream ? search_stream(copy, (uint8_t *)copy + bytes, wanted)
                          : search_rows(klass, copy, length, wanted);
    free(copy);
    return index;
}

bool rs_field_name(uintptr_t klass, uint32_t offset, bool is_static, char *name, size_t size) {
    for (int depth = 0; at.known && klass && depth < DEEPEST_CLASS; depth++) {
        uint32_t index = search_class(klass, (query){.offset = offset, .is_static = is_static});
        if (index)
            return rs_constant_text(rs_follow(klass, at.constants), index, name, size);
        klass = is_static ? 0 : rs_follow(klass, at.super);
    }
    return false;
}

uintptr_t rs_super_klass(uintptr_t klass) {
    return at.known ? rs_follow(klass, at.super) : 0;
}

uint32_t rs_field_offset(uintptr_t klass, const char *name) {
    uint32_t offset = 0;
    for (int depth = 0; at.known && klass && !offset && depth < DEEPEST_CLASS; depth++) {
        offset = search_class(klass, (query){.declared = name, .constants = rs_follow(klass, at.constants)});
        klass = rs_super_klass(klass);
    }
    return offset;
}

uint32_t rs_injected_field_offset(uintptr_t klass, const char *name) {
    return rs_fields_open() && at.stream ? search_class(klass, (query){.injected = name}) : 0;
}

uintptr_t rs_mirrored_klass(uintptr_t mirror) {
    return at.known ? rs_follow(mirror, *at.mirrored_klass) : 0;
}

uintptr_t rs_klass_identity(uintptr_t klass) {
    return at.known ? rs_follow(klass, at.name) : 0;
}

bool rs_constant_text(uintptr_t constants, uint32_t index, char *text, size_t size) {
    static size_t header_bytes;
    if (!header_bytes)
        header_bytes = rs_vm_size("ConstantPool");
    uintptr_t symbol = rs_follow(constants, (ptrdiff_t)(header_bytes + index * sizeof symbol));
    return header_bytes && symbol && rs_symbol_text(symbol, text, size);
}
