#include "hotspot/code.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"
#include "text/long_names.h"

#include <stdio.h>
#include <string.h>

#define MOST_HEAPS 8
#define FREE_SEGMENT 0xFF

static struct offsets {
    ptrdiff_t memory, segment_map, segment_shift, low, high, limit, used;
    ptrdiff_t name, method, const_method, constants, name_index, holder;
} at;

static const rs_vm_field wanted[] = {
    {&at.memory, "CodeHeap", "_memory"},
    {&at.segment_map, "CodeHeap", "_segmap"},
    {&at.segment_shift, "CodeHeap", "_log2_segment_size"},
    {&at.low, "VirtualSpace", "_low"},
    {&at.high, "VirtualSpace", "_high"},
    {&at.limit, "VirtualSpace", "_high_boundary"},
    {&at.used, "HeapBlock::Header", "_used"},
    {&at.name, "CodeBlob", "_name"},
    {&at.method, "nmethod", "_method"},
    {&at.const_method, "Method", "_constMethod"},
    {&at.constants, "ConstMethod", "_constants"},
    {&at.name_index, "ConstMethod", "_name_index"},
    {&at.holder, "ConstantPool", "_pool_holder"},
};

/* A blob gives its code's bounds as addresses or as offsets from itself, depending on the release. */
static ptrdiff_t begin_at, end_at;
static bool bounds_are_addresses;
static size_t block_header_bytes, nmethod_bytes;

static uintptr_t heaps[MOST_HEAPS];
static size_t heap_count;
static uintptr_t lowest;
static _Atomic uintptr_t highest; /* its store publishes lowest to the load in rs_code_contains */

static void find_heaps(void) {
    const uintptr_t *only = rs_vm_static("CodeCache", "_heap");
    const uintptr_t *list = rs_vm_static("CodeCache", "_heaps");
    ptrdiff_t length_at = rs_vm_offset("GrowableArrayBase|GenericGrowableArray", "_len");
    ptrdiff_t data_at = rs_vm_offset("GrowableArray<int>", "_data");
    if (only && *only) {
        heaps[heap_count++] = *only;
    } else if (list && *list && length_at >= 0 && data_at >= 0) {
        size_t length = (size_t)RS_FIELD(int, *list, length_at);
        for (; heap_count < length && heap_count < MOST_HEAPS; heap_count++)
            heaps[heap_count] = RS_FIELD(uintptr_t, RS_FIELD(uintptr_t, *list, data_at), heap_count * 8);
    }
}

static uintptr_t space_field(uintptr_t heap, ptrdiff_t space, ptrdiff_t field) {
    return RS_FIELD(uintptr_t, heap, space + field);
}

bool rs_code_open(void) {
    if (heap_count)
        return true;
    if (!rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    bounds_are_addresses = rs_vm_offset("CodeBlob", "_code_begin") >= 0;
    begin_at = rs_vm_offset("CodeBlob", bounds_are_addresses ? "_code_begin" : "_code_offset");
    end_at = rs_vm_offset("CodeBlob", bounds_are_addresses ? "_code_end" : "_data_offset");
    block_header_bytes = rs_vm_size("HeapBlock");
    nmethod_bytes = rs_vm_size("nmethod");
    if (begin_at < 0 || end_at < 0 || !block_header_bytes || !nmethod_bytes)
        return false;

    find_heaps();
    uintptr_t limit = 0;
    lowest = UINTPTR_MAX;
    for (size_t i = 0; i < heap_count; i++) {
        uintptr_t low = space_field(heaps[i], at.memory, at.low);
        uintptr_t high = space_field(heaps[i], at.memory, at.limit);
        lowest = low < lowest ? low : lowest;
        limit = high > limit ? high : limit;
    }
    highest = limit;
    return heap_count > 0;
}

bool rs_code_bounds(uintptr_t *start, uintptr_t *end) {
    bool opened = rs_code_open();
    *start = lowest;
    *end = highest;
    return opened;
}

bool rs_code_contains(uintptr_t pc) {
    return pc < highest && pc >= lowest;
}

/* A code heap and its map never shrink, so reads below their ends cannot fault, however stale. Each byte
 * of the map says how many segments to step back towards the start of the block. */
static uintptr_t blob_in(uintptr_t heap, uintptr_t pc) {
    uintptr_t low = space_field(heap, at.memory, at.low);
    uintptr_t high = space_field(heap, at.memory, at.high);
    uintptr_t map = space_field(heap, at.segment_map, at.low);
    int shift = RS_FIELD(int, heap, at.segment_shift);
    size_t segment = (pc - low) >> shift;
    if (pc < low || pc >= high || map + segment >= space_field(heap, at.segment_map, at.high))
        return 0;
    for (uint8_t back; (back = RS_FIELD(uint8_t, map, segment)) != 0; segment -= back) {
        if (back == FREE_SEGMENT || back > segment)
            return 0;
    }
    uintptr_t block = low + (segment << shift);
    uintptr_t blob = block + block_header_bytes;
    return blob + nmethod_bytes <= high && RS_FIELD(uint8_t, block, at.used) ? blob : 0;
}

static uintptr_t bound(uintptr_t blob, ptrdiff_t offset) {
    return bounds_are_addresses ? RS_FIELD(uintptr_t, blob, offset) : blob + RS_FIELD(uint32_t, blob, offset);
}

static bool is_nmethod(uintptr_t blob) {
    static _Atomic uintptr_t known_name; /* only ever set to one value, and publishes nothing */
    uintptr_t name = RS_FIELD(uintptr_t, blob, at.name);
    char text[sizeof "native nmethod"] = "";
    if (name && name == known_name)
        return true;
    if (!rs_vm_owns(name) || !rs_read_safely(text, name, sizeof text))
        return false;
    if (strncmp(text, "nmethod", sizeof text) == 0)
        known_name = name;
    return name == known_name || strncmp(text, "native nmethod", sizeof text) == 0;
}

bool rs_code_at(uintptr_t pc, rs_code *code) {
    uintptr_t blob = 0;
    for (size_t i = 0; i < heap_count && !blob; i++)
        blob = blob_in(heaps[i], pc);
    if (!blob)
        return false;
    *code = (rs_code){.begin = bound(blob, begin_at),
                      .end = bound(blob, end_at),
                      .method = is_nmethod(blob) ? RS_FIELD(uintptr_t, blob, at.method) : 0,
                      .blob = blob};
    return blob < code->begin && code->begin <= pc && pc < code->end;
}

bool rs_method_name(uintptr_t method, char *name, size_t size) {
    if (!heap_count)
        return false;
    uintptr_t const_method = rs_follow(method, at.const_method);
    uintptr_t constants = rs_follow(const_method, at.constants);
    uintptr_t holder = rs_follow(constants, at.holder);
    char class_name[RS_NAME_SIZE];
    char own_name[RS_NAME_SIZE];
    uint16_t index = 0;
    return holder && rs_klass_name(holder, class_name, sizeof class_name) &&
           rs_read_safely(&index, const_method + (uintptr_t)at.name_index, sizeof index) &&
           rs_constant_text(constants, index, own_name, sizeof own_name) &&
           RS_NAME_JOIN(name, size, class_name, ".", own_name);
}
