#include "hotspot/handles.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/guesses.h"
#include "hotspot/heap.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

#include <string.h>
#include <strings.h>

enum { WORD = sizeof(uintptr_t), MAX_BLOCKS = 1 << 24, MAX_LOCAL_BLOCKS = 1 << 20 };
/* From JDK 11 on, handles live in storages. One field of a storage points to an array of its blocks, which
 * has its capacity, its length and a count before the entries. A block begins with its handles. */
enum { ARRAY_LENGTH = WORD, ARRAY_ENTRIES = 3 * WORD, STORAGE_HANDLES = 64, BLOCKS_AT_ONCE = 16 };
enum { MAX_STORAGES = 16, NAME_SIZE = 48 };

static struct {
    const uintptr_t *jni_globals;
    uintptr_t jvm_storages[MAX_STORAGES];
    size_t jvm_storage_count;
    size_t storage_bytes; /* 0 on JDK 8, which chains its blocks */
    ptrdiff_t array;
} known;

uintptr_t rs_root_in(uintptr_t reference, bool careful) {
    return rs_references_are_coloured() ? rs_coloured_address(reference, careful) : reference;
}

uintptr_t rs_root_at(uintptr_t slot, bool careful) {
    uintptr_t reference = 0;
    return slot && rs_copy_from(&reference, slot, sizeof reference, careful) ? rs_root_in(reference, careful)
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
        if (!block || handle - block < (uintptr_t)STORAGE_HANDLES * WORD)
            return block != 0;
    }
    return false;
}

/* The text that a storage's field points to, if that is printable. */
static bool read_name(uintptr_t storage, size_t field, char name[NAME_SIZE]) {
    uintptr_t text = rs_word_at(storage + field);
    for (size_t i = 0; text && i < NAME_SIZE && rs_read_safely(&name[i], text + i, 1); i++) {
        if (name[i] < ' ' || name[i] > '~')
            return !name[i] && i;
    }
    return false;
}

/* The JVM lists its storages in one array, the strong ones together, and each weak one says so in its name.
 * Takes the strong neighbours of an entry, and returns whether the JVM's main one is among them. */
static bool take_strong_storages(uintptr_t entry, size_t name_field) {
    bool found = false;
    known.jvm_storage_count = 0;
    for (ptrdiff_t step = -WORD; step <= WORD; step += (ptrdiff_t)2 * WORD) {
        for (uintptr_t at = entry + (uintptr_t)step; known.jvm_storage_count < MAX_STORAGES;
             at += (uintptr_t)step) {
            char name[NAME_SIZE];
            uintptr_t storage = rs_word_at(at);
            if (storage == *known.jni_globals || !read_name(storage, name_field, name) ||
                strcasestr(name, "weak") || !(strcasestr(name, "global") || strcasestr(name, "storage")))
                break;
            found |= strcasecmp(name, "VM Global") == 0;
            known.jvm_storages[known.jvm_storage_count++] = storage;
        }
    }
    return found;
}

static void search_for_jvm_storages(void) {
    for (size_t field = 0; field < known.storage_bytes; field += WORD) {
        char name[NAME_SIZE];
        if (!read_name(*known.jni_globals, field, name) || strcasecmp(name, "JNI Global") != 0)
            continue;
        for (uintptr_t at = 0; (at = rs_vm_next_copy(*known.jni_globals, at));) {
            if (take_strong_storages(at, field))
                return;
        }
    }
    known.jvm_storage_count = 0;
}

static bool open_storages(uintptr_t handle) {
    for (known.array = 0; (size_t)known.array < known.storage_bytes; known.array += WORD) {
        if (array_holds(RS_FIELD(uintptr_t, *known.jni_globals, known.array), handle)) {
            search_for_jvm_storages();
            return true;
        }
    }
    return false;
}

bool rs_handles_open(jobject global) {
    known.jni_globals = rs_vm_static("JNIHandles", "_global_handles");
    known.storage_bytes = rs_vm_size("OopStorage");
    return known.jni_globals && rs_vm_offset("JNIHandleBlock", "_top") == offsetof(rs_handle_block, count) &&
           rs_vm_offset("JNIHandleBlock", "_next") == offsetof(rs_handle_block, next) &&
           (!known.storage_bytes || open_storages((uintptr_t)global / WORD * WORD));
}

bool rs_has_jvm_handles(void) {
    return known.jvm_storage_count != 0;
}

static bool visit_blocks(const uintptr_t *blocks, size_t count, rs_address_visitor *visitor, void *argument) {
    uintptr_t handles[BLOCKS_AT_ONCE][STORAGE_HANDLES];
    rs_read reads[BLOCKS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        reads[i] = (rs_read){handles[i], blocks[i], sizeof handles[i], false};
    rs_read_batch(reads, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; reads[i].done && k < STORAGE_HANDLES; k++) {
            uintptr_t address = rs_root_in(handles[i][k], true);
            if (address && !visitor(address, argument))
                return false;
        }
    }
    return true;
}

static bool visit_storage(uintptr_t storage, rs_address_visitor *visitor, void *argument) {
    uintptr_t array = rs_word_at(storage + (uintptr_t)known.array);
    uintptr_t length = rs_word_at(array + ARRAY_LENGTH);
    for (uintptr_t i = 0; i < length && length <= MAX_BLOCKS; i += BLOCKS_AT_ONCE) {
        uintptr_t blocks[BLOCKS_AT_ONCE];
        size_t count = length - i < BLOCKS_AT_ONCE ? length - i : BLOCKS_AT_ONCE;
        if (!rs_read_safely(blocks, array + ARRAY_ENTRIES + i * WORD, count * WORD))
            break;
        if (!visit_blocks(blocks, count, visitor, argument))
            return false;
    }
    return true;
}

typedef struct jni_block {
    rs_handle_block block;
    uintptr_t last;
    uintptr_t outer; /* in a chain's first block: the chain from before PushLocalFrame */
} jni_block;

/* A chain ends with the first block that is not full. A free handle points to the next free one. */
static bool visit_jni_chains(uintptr_t first, int most, rs_address_visitor *visitor, void *argument) {
    jni_block copy;
    uintptr_t outer = 0;
    for (uintptr_t at = first; at && most-- && rs_read_safely(&copy, at, sizeof copy);) {
        outer = at == first ? copy.outer : outer;
        for (size_t k = 0; k < copy.block.count && k < RS_BLOCK_HANDLES; k++) {
            if (!rs_guess_pointer(copy.block.handles[k], visitor, argument))
                return false;
        }
        at = copy.block.count == RS_BLOCK_HANDLES ? copy.block.next : 0;
        if (!at)
            at = first = outer;
    }
    return true;
}

bool rs_guess_local_handles(uintptr_t block, rs_address_visitor *visitor, void *argument) {
    return visit_jni_chains(block, MAX_LOCAL_BLOCKS, visitor, argument);
}

bool rs_visit_jni_globals(rs_address_visitor *visitor, void *argument) {
    return known.storage_bytes ? visit_storage(*known.jni_globals, visitor, argument)
                               : visit_jni_chains(*known.jni_globals, MAX_BLOCKS, visitor, argument);
}

bool rs_visit_jvm_handles(rs_address_visitor *visitor, void *argument) {
    for (size_t i = 0; i < known.jvm_storage_count; i++) {
        if (!visit_storage(known.jvm_storages[i], visitor, argument))
            return false;
    }
    return true;
}

/* An area is a list of chunks, which is in use up to a mark in its current one. */
typedef struct handle_area {
    uintptr_t first, current, mark;
} handle_area;

/* The JVM has a word of flags before these, and the area's size either before or after them. */
static bool read_area(uintptr_t address, handle_area *area) {
    uintptr_t words[6];
    if (!rs_read_safely(words, address, sizeof words))
        return false;
    bool size_last = words[5] < words[4];
    memcpy(area, words + (size_last ? 1 : 2), sizeof *area);
    return true;
}

bool rs_guess_handle_area(uintptr_t address, rs_address_visitor *visitor, void *argument) {
    enum { MOST_CHUNKS = 4096, LARGEST_CHUNK = 1 << 20 };
    handle_area area;
    struct {
        uintptr_t next, bytes;
    } chunk;
    if (!read_area(address, &area) || area.mark == area.first + sizeof chunk)
        return true;
    uintptr_t at = area.first;
    for (int i = 0; i < MOST_CHUNKS && rs_read_safely(&chunk, at, sizeof chunk); i++, at = chunk.next) {
        /* From JDK 25 the header has a word more, which as a guess does no harm. */
        uintptr_t most = chunk.bytes + sizeof(uintptr_t);
        uintptr_t start = at + sizeof chunk;
        uintptr_t bytes = at == area.current ? area.mark - start : most;
        if (bytes > most || bytes > LARGEST_CHUNK)
            break;
        if (!rs_guess_pointers(start, start + bytes, visitor, argument))
            return false;
        if (at == area.current)
            break;
    }
    return true;
}
