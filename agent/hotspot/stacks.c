/* Roots in threads, read without knowing which words of a frame are references. */
#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/heap.h"
#include "hotspot/objects.h"
#include "hotspot/roots.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), MAX_THREAD = 4096, MAX_THREADS = 1 << 22, PIECE_WORDS = 1024 };
/* A thread that is running Java code has no recorded stack pointer. Its outermost frames are all we can read.
 */
enum { OUTERMOST_BYTES = 16384 };

static struct {
    const uint32_t *count;
    const uintptr_t *list; /* the first thread up to JDK 11, later an array's holder */
    ptrdiff_t next, list_length, list_threads;
    ptrdiff_t objects[3];
    bool objects_in_handles;
    ptrdiff_t handles, anchor, sp, base, size, state;
    int32_t in_java;
    size_t bytes;
} threads;

bool rs_stacks_open(void) {
    const rs_vm_field wanted[] = {{&threads.objects[0], "JavaThread", "_threadObj"},
                                  {&threads.handles, "JavaThread", "_active_handles"},
                                  {&threads.anchor, "JavaThread", "_anchor"},
                                  {&threads.sp, "JavaFrameAnchor", "_last_Java_sp"},
                                  {&threads.base, "JavaThread", "_stack_base"},
                                  {&threads.size, "JavaThread", "_stack_size"},
                                  {&threads.state, "JavaThread", "_thread_state"}};
    if (!rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    threads.objects[1] = rs_vm_offset("JavaThread", "_vthread");
    threads.objects[2] = rs_vm_offset("JavaThread", "_scopedValueCache");
    threads.objects_in_handles = strcmp(rs_vm_field_type("JavaThread", "_threadObj"), "oop") != 0;
    threads.in_java = (int32_t)rs_vm_constant("_thread_in_Java", -1);
    threads.bytes = rs_vm_size("JavaThread");
    threads.count = rs_vm_static("Threads", "_number_of_threads");
    threads.next = rs_vm_offset("JavaThread", "_next");
    threads.list_length = rs_vm_offset("ThreadsList", "_length");
    threads.list_threads = rs_vm_offset("ThreadsList", "_threads");
    threads.list = threads.next >= 0 ? rs_vm_static("Threads", "_thread_list")
                                     : rs_vm_static("ThreadsSMRSupport", "_java_thread_list");
    return threads.count && threads.list && threads.bytes <= MAX_THREAD &&
           threads.bytes > (size_t)threads.state &&
           (threads.next >= 0 || (threads.list_length >= 0 && threads.list_threads >= 0));
}

uint32_t rs_thread_count(void) {
    return RS_FIELD(uint32_t, threads.count, 0);
}

bool rs_visit_stack_word(uintptr_t word, bool careful, rs_address_visitor *visitor, void *argument) {
    uintptr_t candidates[3] = {rs_plain_address(word)};
    if (rs_references_are_coloured()) {
        candidates[1] = rs_forwarded_address(word, careful);
        candidates[2] = rs_coloured_address(word, careful);
    } else {
        candidates[1] = rs_narrow_address((uint32_t)word);
        candidates[2] = rs_narrow_address((uint32_t)(word >> 32));
    }
    for (size_t i = 0; i < RS_COUNT(candidates); i++) {
        if (candidates[i] && rs_heap_contains(candidates[i]) && !visitor(candidates[i], argument))
            return false;
    }
    return true;
}

static bool visit_stack(const char *thread, rs_address_visitor *visitor, void *argument) {
    uintptr_t base = RS_FIELD(uintptr_t, thread, threads.base);
    uintptr_t at = RS_FIELD(uintptr_t, thread, threads.anchor + threads.sp);
    if (!at && RS_FIELD(int32_t, thread, threads.state) == threads.in_java)
        at = base - OUTERMOST_BYTES;
    if (!at || base - at > RS_FIELD(size_t, thread, threads.size))
        return true;
    while (at < base) {
        uintptr_t words[PIECE_WORDS];
        size_t bytes = base - at < sizeof words ? base - at : sizeof words;
        if (!rs_read_safely(words, at, bytes))
            break;
        for (size_t i = 0; i < bytes / WORD; i++) {
            if (words[i] && !rs_visit_stack_word(words[i], true, visitor, argument))
                return false;
        }
        at += bytes;
    }
    return true;
}

static bool visit_thread(const char *thread, bool guessed, rs_root_relay *relay) {
    relay->root.kind = guessed ? RS_ROOT_STACK : RS_ROOT_THREAD;
    if (guessed)
        return rs_visit_handle_blocks(RS_FIELD(uintptr_t, thread, threads.handles), rs_relay_root, relay) &&
               visit_stack(thread, rs_relay_root, relay);
    for (size_t i = 0; i < RS_COUNT(threads.objects) && threads.objects[i] >= 0; i++) {
        uintptr_t field = RS_FIELD(uintptr_t, thread, threads.objects[i]);
        uintptr_t address = threads.objects_in_handles ? rs_root_at(field, true) : rs_plain_address(field);
        if (address && !rs_relay_root(address, relay))
            return false;
    }
    return true;
}

/* Outside a safepoint the list may be replaced at any time, so it is looked up for each thread. */
static uintptr_t listed_thread(uint32_t index) {
    uintptr_t list = RS_FIELD(uintptr_t, threads.list, 0);
    _Alignas(uintptr_t) char copy[8 * WORD];
    size_t bytes = (size_t)threads.list_threads + WORD;
    if (bytes > sizeof copy || !rs_read_safely(copy, list, bytes) ||
        index >= RS_FIELD(uint32_t, copy, threads.list_length))
        return 0;
    return rs_word_at(RS_FIELD(uintptr_t, copy, threads.list_threads) + (uintptr_t)index * WORD);
}

/* Copies the next thread, and returns its address or 0. Begin with index 0. */
static uintptr_t next_thread(uint32_t index, char *copy) {
    uintptr_t thread = threads.next < 0 ? listed_thread(index)
                       : index          ? RS_FIELD(uintptr_t, copy, threads.next)
                                        : RS_FIELD(uintptr_t, threads.list, 0);
    return thread && index < MAX_THREADS && rs_read_safely(copy, thread, threads.bytes) ? thread : 0;
}

void rs_roots_of_threads(uintptr_t except, bool guessed, rs_root_visitor *visitor, void *argument) {
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    rs_root_relay relay = {.visitor = visitor, .argument = argument};
    for (uint32_t i = 0; (relay.root.owner = next_thread(i, copy)); i++) {
        if (relay.root.owner != except && !visit_thread(copy, guessed, &relay))
            return;
    }
}

uint64_t rs_frame_count(void) {
    enum { ENTRY_BYTES = 1024, FRAME_BYTES = 48 };
    _Alignas(uintptr_t) char copy[MAX_THREAD];
    uint64_t frames = 0;
    for (uint32_t i = 0; next_thread(i, copy); i++) {
        uint64_t bytes =
            RS_FIELD(uintptr_t, copy, threads.base) - RS_FIELD(uintptr_t, copy, threads.anchor + threads.sp);
        frames += bytes > ENTRY_BYTES && bytes <= RS_FIELD(size_t, copy, threads.size)
                      ? (bytes - ENTRY_BYTES) / FRAME_BYTES
                      : 0;
    }
    return frames;
}
