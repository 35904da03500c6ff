/* Roots in handles: JNI's, the JVM's own, and those of classes. */
#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/heap.h"
#include "hotspot/roots.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), MAX_BLOCKS = 1 << 24, CHAIN_HANDLES = 32 };
/* From JDK 11 on, handles live in storages. One field of a storage points to an array of its blocks, which
 * has its capacity, its length and a count before the entries. A block begins with its handles. */
enum { ARRAY_LENGTH = WORD, ARRAY_ENTRIES = 3 * WORD, BLOCK_HANDLES = 64, NEIGHBOURS = 8 };

static struct {
    const uintptr_t *jni_globals;
    uintptr_t jvm_globals;
    size_t storage_bytes; /* 0 on JDK 8, which chains its blocks */
    ptrdiff_t array;
    ptrdiff_t chain_handles, chain_top, chain_next;
    ptrdiff_t helper, mirror, owner, constants, cache, resolved_in_pool, resolved_in_cache;
    bool mirror_in_handle;
    bool open;
} known;

static uintptr_t address_in(uintptr_t reference, bool careful) {
    return rs_references_are_coloured() ? rs_coloured_address(reference, careful) : reference;
}

uintptr_t rs_root_at(uintptr_t slot, bool careful) {
    uintptr_t reference = 0;
    return slot && rs_copy_from(&reference, slot, sizeof reference, careful) ? address_in(reference, careful)
                                                                             : 0;
}

static bool array_holds(uintptr_t array, uintptr_t handle) {
    uintptr_t capacity = rs_word_at(array);
    uintptr_t length = rs_word_at(array + ARRAY_LENGTH);
    /* The storage's name is no array, though the memory after it may well point to the block. */
    if (capacity > MAX_BLOCKS || length > capacity)
        return false;
    for (uintptr_t i = 0; i < length; i++) {
        uintptr_t block = rs_word_at(array + ARRAY_ENTRIES + i * WORD);
        if (!block || handle - block < (uintptr_t)BLOCK_HANDLES * WORD)
            return block != 0;
    }
    return false;
}

static bool is_named(uintptr_t storage, const char *name) {
    char text[16];
    for (size_t at = 0; storage && at < known.storage_bytes; at += WORD) {
        uintptr_t field = rs_word_at(storage + at);
        if (field && rs_read_safely(text, field, strlen(name) + 1) &&
            memcmp(text, name, strlen(name) + 1) == 0)
            return true;
    }
    return false;
}

/* From JDK 17 on, libjvm lists its storages in one array: the one we want is near JNI's. */
static uintptr_t search_for_jvm_globals(void) {
    for (uintptr_t at = 0; (at = rs_vm_next_copy(*known.jni_globals, at));) {
        for (int i = -NEIGHBOURS; i <= NEIGHBOURS; i++) {
            uintptr_t storage = rs_word_at(at + (uintptr_t)((ptrdiff_t)i * WORD));
            if (is_named(storage, "VM Global"))
                return storage;
        }
    }
    return 0;
}

static bool open_storages(uintptr_t handle) {
    for (known.array = 0; (size_t)known.array < known.storage_bytes; known.array += WORD) {
        if (array_holds(RS_FIELD(uintptr_t, *known.jni_globals, known.array), handle)) {
            known.jvm_globals = search_for_jvm_globals();
            return true;
        }
    }
    return false;
}

bool rs_roots_open(jobject global) {
    if (known.open)
        return true;
    const rs_vm_field wanted[] = {{&known.chain_handles, "JNIHandleBlock", "_handles"},
                                  {&known.chain_top, "JNIHandleBlock", "_top"},
                                  {&known.chain_next, "JNIHandleBlock", "_next"},
                                  {&known.helper, "Klass", "_layout_helper"},
                                  {&known.mirror, "Klass", "_java_mirror"},
                                  {&known.constants, "InstanceKlass", "_constants"},
                                  {&known.cache, "ConstantPool", "_cache"}};
    known.jni_globals = rs_vm_static("JNIHandles", "_global_handles");
    if (!known.jni_globals || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    known.owner = rs_vm_offset("InstanceKlass", "_class_loader_data");
    known.resolved_in_pool = rs_vm_offset("ConstantPool", "_resolved_references");
    known.resolved_in_cache = rs_vm_offset("ConstantPoolCache", "_resolved_references");
    known.mirror_in_handle = strcmp(rs_vm_field_type("Klass", "_java_mirror"), "oop") != 0;
    known.storage_bytes = rs_vm_size("OopStorage");
    known.open = rs_stacks_open() && (!known.storage_bytes || open_storages((uintptr_t)global / WORD * WORD));
    return known.open;
}

static void visit_storage(uintptr_t storage, rs_address_visitor *visitor, void *argument) {
    uintptr_t array = storage ? rs_word_at(storage + (uintptr_t)known.array) : 0;
    uintptr_t length = array ? rs_word_at(array + ARRAY_LENGTH) : 0;
    for (uintptr_t i = 0; i < length && length <= MAX_BLOCKS; i++) {
        uintptr_t handles[BLOCK_HANDLES];
        if (!rs_read_safely(handles, rs_word_at(array + ARRAY_ENTRIES + i * WORD), sizeof handles))
            return;
        for (size_t k = 0; k < BLOCK_HANDLES; k++) {
            uintptr_t address = address_in(handles[k], true);
            if (address && !visitor(address, argument))
                return;
        }
    }
}

bool rs_visit_handle_blocks(uintptr_t block, rs_address_visitor *visitor, void *argument) {
    uint32_t top = CHAIN_HANDLES;
    for (int i = 0; block && top == CHAIN_HANDLES && i < MAX_BLOCKS; i++) {
        _Alignas(uintptr_t) char copy[(CHAIN_HANDLES + 8) * WORD];
        size_t bytes = (size_t)known.chain_next + WORD;
        if (bytes > sizeof copy || !rs_read_safely(copy, block, bytes))
            break;
        top = RS_FIELD(uint32_t, copy, known.chain_top);
        for (size_t k = 0; k < top && k < CHAIN_HANDLES; k++) {
            /* A free handle points to the next free one. */
            uintptr_t handle = RS_FIELD(uintptr_t, copy + k * WORD, known.chain_handles);
            if (rs_heap_contains(handle) && !visitor(rs_plain_address(handle), argument))
                return false;
        }
        block = RS_FIELD(uintptr_t, copy, known.chain_next);
    }
    return true;
}

void rs_roots_of_jni(rs_address_visitor *visitor, void *argument) {
    if (known.storage_bytes)
        visit_storage(*known.jni_globals, visitor, argument);
    else
        rs_visit_handle_blocks(*known.jni_globals, visitor, argument);
}

void rs_roots_of_jvm(rs_address_visitor *visitor, void *argument) {
    visit_storage(known.jvm_globals, visitor, argument);
}

static uintptr_t follow(uintptr_t base, ptrdiff_t offset) {
    return base && offset >= 0 ? rs_word_at(base + (uintptr_t)offset) : 0;
}

uintptr_t rs_class_owner(uintptr_t klass) {
    return follow(klass, known.owner);
}

void rs_class_root_slots(uintptr_t klass, uintptr_t slots[2]) {
    slots[0] = known.mirror_in_handle ? follow(klass, known.mirror) : klass + (uintptr_t)known.mirror;
    bool is_array = (int32_t)follow(klass, known.helper) < 0;
    uintptr_t pool = is_array ? 0 : follow(klass, known.constants);
    slots[1] = known.resolved_in_pool >= 0 ? follow(pool, known.resolved_in_pool)
                                           : follow(follow(pool, known.cache), known.resolved_in_cache);
    /* A redefinition may have freed the pool while we read it. */
    if (slots[1] && pool != follow(klass, known.constants))
        slots[1] = 0;
}
