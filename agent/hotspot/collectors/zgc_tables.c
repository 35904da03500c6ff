#include "hotspot/collectors/zgc_tables.h"

#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* ZGC lays the copies of a per-node value a page apart. */
enum { PARTITION_STRIDE = 4096, NAME_SIZE = 64, MOST_THREADS = 1 << 20 };

rs_z_tables rs_z;

/* JDK 21 has both designs, and the names of the older one start with X. */
static char prefix;

static ptrdiff_t offset(const char *type, const char *field) {
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "%c%s", prefix, type);
    return rs_vm_offset(name, field);
}

static size_t size_of(const char *type) {
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "%c%s", prefix, type);
    return rs_vm_size(name);
}

static const void *global(const char *name) {
    char type[NAME_SIZE];
    char field[NAME_SIZE];
    (void)snprintf(type, sizeof type, "%cGlobalsForVMStructs", prefix);
    (void)snprintf(field, sizeof field, "_%c%s", prefix, name);
    const uintptr_t *globals = rs_vm_static(type, "_instance_p");
    ptrdiff_t at = rs_vm_offset(type, field);
    return globals && at >= 0 ? RS_FIELD(void *, *globals, at) : NULL;
}

static bool open_colours(void) {
    const uintptr_t *offset_mask = global("AddressOffsetMask");
    rs_z.offset_mask = offset_mask ? *offset_mask : (uintptr_t)rs_vm_constant("ZAddressOffsetMask", 0);
    rs_z.granules = (rs_z.offset_mask + 1) >> RS_Z_GRANULE_SHIFT;
    rs_z.phase = global("GlobalPhase");
    rs_z.generational = !rs_z.phase;
    rs_z.bad_mask = global(rs_z.generational ? "PointerLoadBadMask" : "AddressWeakBadMask");
    rs_z.good_mask = global(rs_z.generational ? "PointerLoadGoodMask" : "AddressGoodMask");
    rs_z.store_mask = global("PointerStoreGoodMask");
    rs_z.small_alignment_shift = global("ObjectAlignmentSmallShift");
    return rs_z.granules && rs_z.bad_mask && rs_z.good_mask && rs_z.small_alignment_shift &&
           (rs_z.store_mask || !rs_z.generational);
}

static bool open_page(void) {
    ptrdiff_t range = offset("Page", "_virtual");
    ptrdiff_t start = offset("VirtualMemory", "_start");
    ptrdiff_t extent = offset("VirtualMemory", "_end|_size");
    rs_z.page.type = offset("Page", "_type");
    rs_z.page.sequence = offset("Page", "_seqnum");
    if (rs_z.page.sequence < 0) /* JDK 11 has it in the same place */
        rs_z.page.sequence = rs_z.page.type + (ptrdiff_t)sizeof(uint32_t);
    rs_z.page.start = range + start;
    rs_z.page.extent = range + extent;
    rs_z.page.extent_is_size = offset("VirtualMemory", "_size") >= 0;
    rs_z.page.top = offset("Page", "_top");
    rs_z.page.forwarding = offset("Page", "_forwarding");
    rs_z.page.bytes = size_of("Page");
    rs_z.forwards_in_page = rs_z.page.forwarding >= 0;
    return range >= 0 && start >= 0 && extent >= 0 && rs_z.page.type >= 0;
}

static bool open_allocator(uintptr_t allocator) {
    ptrdiff_t used = offset("PageAllocator", "_used");
    rs_z.used = allocator + (uintptr_t)used;
    rs_z.used_count = 1;
    rs_z.capacity = (uint64_t)rs_flag("MaxHeapSize", 0);
    if (used >= 0)
        return true;
    ptrdiff_t partitions = offset("PageAllocator", "_partitions");
    ptrdiff_t first = offset("PerNUMAZPartition", "_addr");
    const uint32_t *count = rs_vm_static("ZNUMA", "_count");
    used = offset("Partition", "_used");
    if (partitions < 0 || first < 0 || used < 0 || !count)
        return false;
    rs_z.used = RS_FIELD(uintptr_t, allocator, partitions + first) + (uintptr_t)used;
    rs_z.used_count = *count;
    return true;
}

static bool is_link(uintptr_t word) {
    return word % RS_Z_GRANULE && rs_word_at(word);
}

/* The queue of stalled allocations is not exported. It is the allocator's first list after its counts of
 * bytes: two links, which lead back to it while it is empty, and a length. */
static void search_for_stalled(uintptr_t allocator) {
    const volatile uintptr_t *words = (const uintptr_t *)allocator;
    size_t first = (size_t)offset("PageAllocator", "_used|_partitions") / sizeof *words;
    for (size_t i = first; !rs_z.stalled && i + 3 <= size_of("PageAllocator") / sizeof *words; i++) {
        if (is_link(words[i]) && is_link(words[i + 1]) && words[i + 2] < MOST_THREADS)
            rs_z.stalled = &words[i + 2];
    }
}

/* A table may end before the address space does. */
static void limit_granules(size_t length) {
    rs_z.granules = length < rs_z.granules ? length : rs_z.granules;
}

/* The generations are not exported. Each has its number, then pointers to the allocator and the page table,
 * then its forwarding table: a length and an address. */
static void search_for_forwardings(uintptr_t heap, uintptr_t allocator, uintptr_t page_table) {
    const uintptr_t *words = (const uintptr_t *)heap;
    for (size_t i = 1; (i + 4) * sizeof *words <= size_of("Heap"); i++) {
        uint8_t generation = (uint8_t)words[i - 1];
        if (words[i] == allocator && words[i + 1] == page_table && generation < RS_Z_GENERATIONS) {
            rs_z.forwardings[generation] = (const uintptr_t *)words[i + 3];
            limit_granules(words[i + 2]);
        }
    }
}

/* JDK 27 does not export the count of a table's users. It follows the page, a few small fields and a lock, as
 * it did before, if the structure has the size that it had. */
static ptrdiff_t find_users(void) {
    enum { BYTES_BESIDE_LOCK = 96 };
    size_t lock = sizeof(pthread_mutex_t) + sizeof(pthread_cond_t);
    ptrdiff_t users = offset("Forwarding", "_ref_count");
    if (users >= 0 || size_of("Forwarding") != BYTES_BESIDE_LOCK + lock)
        return users;
    return offset("Forwarding", "_entries") + (ptrdiff_t)(3 * sizeof(uintptr_t) + lock);
}

static bool open_forwarding(uintptr_t heap, uintptr_t allocator, uintptr_t page_table) {
    if (rs_z.forwards_in_page)
        return true;
    rs_z.forwarding.start = offset("Forwarding", "_virtual");
    rs_z.forwarding.alignment_shift = offset("Forwarding", "_object_alignment_shift");
    rs_z.forwarding.users = find_users();
    rs_z.forwarding.length = offset("Forwarding", "_entries");
    rs_z.forwarding.bytes = size_of("Forwarding");
    ptrdiff_t table = offset("Heap", "_forwarding_table");
    ptrdiff_t map = offset("GranuleMapForForwarding", "_map");
    if (rs_z.generational)
        search_for_forwardings(heap, allocator, page_table);
    else if (table >= 0 && map >= 0)
        rs_z.forwardings[0] = RS_FIELD(const uintptr_t *, heap, table + map);
    return rs_z.forwarding.start >= 0 && rs_z.forwarding.alignment_shift >= 0 && rs_z.forwarding.users >= 0 &&
           rs_z.forwarding.length >= 0 && rs_z.forwardings[0] && (!rs_z.generational || rs_z.forwardings[1]);
}

bool rs_z_open(uintptr_t collected_heap) {
    prefix = rs_vm_size("XCollectedHeap") && !rs_flag("ZGenerational", 0) ? 'X' : 'Z';
    ptrdiff_t heap_at = offset("CollectedHeap", "_heap");
    ptrdiff_t allocator_at = offset("Heap", "_page_allocator");
    ptrdiff_t table_at = offset("Heap", "_page_table|_pagetable");
    ptrdiff_t map_at = offset("GranuleMapForPageTable|ZAddressRangeMapForPageTable", "_map");
    if (heap_at < 0 || allocator_at < 0 || table_at < 0 || map_at < 0)
        return false;
    uintptr_t heap = collected_heap + (uintptr_t)heap_at;
    uintptr_t allocator = heap + (uintptr_t)allocator_at;
    rs_z.pages = RS_FIELD(const uintptr_t *, heap, table_at + map_at);
    if (!rs_z.pages || !open_colours())
        return false;
    if (map_at) /* the table's length comes first */
        limit_granules(RS_FIELD(size_t, heap, table_at));
    search_for_stalled(allocator);
    return open_page() && open_allocator(allocator) &&
           open_forwarding(heap, allocator, heap + (uintptr_t)table_at);
}

uint64_t rs_z_used_bytes(void) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < rs_z.used_count; i++)
        used += RS_FIELD(size_t, rs_z.used, (size_t)i * PARTITION_STRIDE);
    return used;
}

/* A colour has one bit that flips when the generation begins to mark, and one when it begins to move. */
bool rs_z_awaits_moving(int generation) {
    static const uintptr_t marked[RS_Z_GENERATIONS] = {0x200, 0x800};
    uintptr_t colour = *rs_z.store_mask;
    return !(colour & marked[generation]) != !(rs_z_moves_seen(colour) & 1 << generation);
}
