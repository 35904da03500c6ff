#include "hotspot/well_known.h"

#include "hotspot/guesses.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

enum { WORD = sizeof(uintptr_t), BASIC_TYPES = 15, WIDEST_SPREAD = 1024 };
enum { MONITORS_A_BLOCK = 128, LARGEST_MONITOR = 256, MOST_BLOCKS = 1 << 16 };

static struct {
    uintptr_t start, end; /* of the references among the variables of the JVM's class Universe */
    const uintptr_t *singles[2];
    const uintptr_t *monitor_blocks;
    ptrdiff_t object, owner, next_block;
    size_t monitor_bytes;
} known;

static void open_monitors(void) {
    const rs_vm_field wanted[] = {{&known.object, "ObjectMonitor", "_object"},
                                  {&known.owner, "ObjectMonitor", "_owner"},
                                  {&known.next_block, "ObjectMonitor", "FreeNext"}};
    size_t line = (size_t)rs_vm_constant("DEFAULT_CACHE_LINE_SIZE", 1);
    known.monitor_bytes = (rs_vm_size("ObjectMonitor") + line - 1) / line * line;
    if (rs_vm_find(wanted, RS_COUNT(wanted)) && known.monitor_bytes <= LARGEST_MONITOR &&
        rs_vm_constant("ObjectSynchronizer::_BLOCKSIZE", 0) == MONITORS_A_BLOCK)
        known.monitor_blocks = rs_vm_static("ObjectSynchronizer", "gBlockList");
}

/* Few of the variables are exported. They are defined together, from the mirrors of the basic types to the
 * list of pending references, which follows _vm_exception; the compiler may have reversed their order. */
bool rs_well_known_open(void) {
    uintptr_t mirrors = (uintptr_t)rs_vm_static("Universe", "_mirrors[0]");
    uintptr_t last = (uintptr_t)rs_vm_static("Universe", "_vm_exception");
    if (!mirrors || !last)
        return false;
    uintptr_t start = mirrors < last ? mirrors : last - WORD;
    uintptr_t end = mirrors < last ? last + (uintptr_t)2 * WORD : mirrors + (uintptr_t)BASIC_TYPES * WORD;
    if (end - start > WIDEST_SPREAD)
        return false;
    known.start = start;
    known.end = end;
    known.singles[0] = rs_vm_static("SystemDictionary", "_java_system_loader");
    known.singles[1] = rs_vm_static("SystemDictionary", "_system_loader_lock_obj");
    open_monitors();
    return true;
}

/* A monitor that JNI has entered may be all that holds its object. The first of each block links the blocks.
 */
static bool guess_monitors(rs_address_visitor *visitor, void *argument) {
    uintptr_t block = known.monitor_blocks ? RS_FIELD(uintptr_t, known.monitor_blocks, 0) : 0;
    for (int i = 0; block && i < MOST_BLOCKS; i++, block = rs_word_at(block + (uintptr_t)known.next_block)) {
        _Alignas(uintptr_t) char copy[MONITORS_A_BLOCK * LARGEST_MONITOR];
        if (!rs_read_safely(copy, block, MONITORS_A_BLOCK * known.monitor_bytes))
            break;
        for (size_t k = 1; k < MONITORS_A_BLOCK; k++) {
            const char *monitor = copy + k * known.monitor_bytes;
            if (RS_FIELD(uintptr_t, monitor, known.owner) &&
                !rs_guess_pointer(RS_FIELD(uintptr_t, monitor, known.object), visitor, argument))
                return false;
        }
    }
    return true;
}

bool rs_guess_well_known(rs_address_visitor *visitor, void *argument) {
    for (size_t i = 0; i < RS_COUNT(known.singles); i++) {
        if (known.singles[i] &&
            !rs_guess_pointer(RS_FIELD(uintptr_t, known.singles[i], 0), visitor, argument))
            return false;
    }
    return rs_guess_pointers(known.start, known.end, visitor, argument) && guess_monitors(visitor, argument);
}
