#include "hotspot/objects.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "text/long_names.h"

#include <pthread.h>

/* The low bits of a JNI reference tell a weak or a global one. */
enum { HANDLE_TAGS = 3, LARGEST_HEAD = 512 };

static struct {
    ptrdiff_t name, length, body;
    bool found;
} symbols;

static void find_symbols(void) {
    const rs_vm_field wanted[] = {{&symbols.name, "Klass", "_name"},
                                  {&symbols.length, "Symbol", "_length"},
                                  {&symbols.body, "Symbol", "_body"}};
    symbols.found = rs_vm_find(wanted, RS_COUNT(wanted));
}

static bool know_symbols(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_symbols);
    return symbols.found;
}

bool rs_object_at(uintptr_t address, rs_object *object) {
    const rs_layout *layout = &rs_heap_layout;
    char head[LARGEST_HEAD];
    rs_shape shape = {0};
    if (!layout->alignment || address % layout->alignment || !rs_read_safely(head, address, layout->smallest))
        return false;
    uintptr_t klass = rs_word_klass(layout, rs_class_word(layout, head));
    if (!rs_shape_read(klass, &shape))
        return false;
    bool sized_by_fields = shape.form >= RS_FORM_MIRROR && shape.bytes > layout->smallest;
    if (sized_by_fields && (shape.bytes > sizeof head || !rs_read_safely(head, address, shape.bytes)))
        return false;
    *object = (rs_object){.klass = klass,
                          .bytes = rs_object_bytes(layout, &shape, head),
                          .mirror = shape.form == RS_FORM_MIRROR};
    if (shape.form >= RS_FORM_VALUE_ARRAY) {
        object->element_size = 1U << shape.element_shift;
        object->first_element = shape.bytes;
        object->length = rs_u32_at(head, layout->length_offset);
    }
    return object->length <= INT32_MAX && object->bytes >= shape.bytes;
}

bool rs_symbol_text(uintptr_t symbol, char *text, size_t size) {
    uint16_t length = 0;
    if (!know_symbols() || !rs_read_safely(&length, symbol + (uintptr_t)symbols.length, sizeof length))
        return false;
    rs_name_writer writer = rs_name_start(text, size);
    char piece[RS_NAME_SIZE];
    bool read = length;
    for (size_t done = 0; read && done < length; done += sizeof piece) {
        size_t count = length - done < sizeof piece ? length - done : sizeof piece;
        read = rs_read_safely(piece, symbol + (uintptr_t)symbols.body + done, count);
        rs_name_add(&writer, piece, read ? count : 0);
    }
    rs_name_end(&writer);
    return read;
}

bool rs_klass_name(uintptr_t klass, char *name, size_t size) {
    if (!know_symbols() || !rs_symbol_text(rs_word_at(klass + (uintptr_t)symbols.name), name, size))
        return false;
    for (char *at = name; *at; at++) {
        if (*at == '/')
            *at = '.';
        else if (strncmp(at, "+0x", 3) == 0) /* a hidden class */
            *at = '/';
    }
    return true;
}

uintptr_t rs_narrow_address(uint32_t reference) {
    const rs_layout *layout = &rs_heap_layout;
    if (!reference || !rs_layout_is_open() || layout->reference_size != sizeof reference)
        return 0;
    return layout->narrow_base + ((uintptr_t)reference << layout->narrow_shift);
}

uintptr_t rs_slot_address(const char *slot) {
    uintptr_t reference = 0;
    memcpy(&reference, slot, rs_heap_layout.reference_size);
    if (rs_heap_layout.reference_size < sizeof reference)
        return rs_narrow_address((uint32_t)reference);
    return rs_references_are_coloured() ? rs_coloured_address(reference, true) : reference;
}

uintptr_t rs_handle_address(jobject handle) {
    if (!handle)
        return 0;
    uintptr_t reference = RS_FIELD(uintptr_t, (uintptr_t)handle & ~(uintptr_t)HANDLE_TAGS, 0);
    return (uintptr_t)handle & HANDLE_TAGS ? rs_uncoloured(reference) : reference;
}
