#include "hotspot/address_space.h"

#include "hotspot/code.h"
#include "hotspot/collectors/zgc_tables.h"
#include "hotspot/fields.h"
#include "hotspot/heap.h"
#include "hotspot/metaspace.h"
#include "hotspot/stacks.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

#include <limits.h>

enum { WORD = sizeof(uintptr_t), MOST_RANGES = 32, HEAP_OBJECT_WORDS = 512, PART_WORDS = 16 };
/* The bytes of heap for a byte of a card table or its like, and of a bitmap with a bit for each word. */
enum { CARD_BYTES = 512, BITMAP_BYTES = 64, LARGE_PAGE = 2 << 20 };

static struct {
    bool opened, has_stacks;
    uint64_t heap_bytes;
    rs_part_range ranges[MOST_RANGES];
    size_t count;
} fixed;

static void add(rs_part part, uintptr_t start, uint64_t bytes) {
    for (size_t i = 0; i < fixed.count; i++) {
        if (fixed.ranges[i].start == start)
            return;
    }
    if (start && bytes && fixed.count < MOST_RANGES)
        fixed.ranges[fixed.count++] = (rs_part_range){start, start + bytes, part};
}

static uintptr_t static_word(const char *type, const char *field) {
    return rs_word_at((uintptr_t)rs_vm_static(type, field));
}

static uintptr_t field_of(uintptr_t base, const char *type, const char *field) {
    ptrdiff_t offset = rs_vm_offset(type, field);
    return offset < 0 ? 0 : rs_follow(base, offset);
}

static bool may_start_table(uintptr_t address) {
    return address > fixed.heap_bytes && address % RS_PAGE == 0 && !rs_heap_contains(address) &&
           !rs_vm_owns(address);
}

static bool is_table_size(uint64_t bytes, uint64_t heap_bytes_a_byte) {
    uint64_t least = fixed.heap_bytes / heap_bytes_a_byte;
    return bytes - least < rs_page_size() || (bytes % LARGE_PAGE == 0 && bytes - least < LARGE_PAGE);
}

/* The JVM does not describe the tables of G1 and Serial, but keeps the two bounds of each side by side, in or
 * near its heap's object. Their size follows from the heap's. */
static void find_bounds(const uintptr_t *words, size_t count, int depth) {
    for (size_t i = 0; i + 1 < count; i++) {
        uint64_t bytes = words[i + 1] - words[i];
        uintptr_t part[PART_WORDS];
        if (may_start_table(words[i]) &&
            (is_table_size(bytes, CARD_BYTES) || is_table_size(bytes, BITMAP_BYTES)))
            add(RS_PART_COLLECTOR, words[i], bytes);
        else if (depth && words[i] > RS_PAGE && words[i] % (2 * WORD) == 0 && words[i] % RS_PAGE &&
                 !rs_vm_owns(words[i]) && rs_read_safely(part, words[i], sizeof part))
            find_bounds(part, PART_WORDS, depth - 1);
    }
}

/* Others are a start, and a length in bits or words: those of Parallel and Shenandoah. */
static void find_lengths(const uintptr_t *words, size_t count, uint64_t bits_a_unit,
                         uint64_t heap_bytes_a_byte) {
    for (size_t i = 0; i + 1 < count; i++) {
        uint64_t bytes = words[i + 1] * bits_a_unit / CHAR_BIT;
        if (is_table_size(bytes, heap_bytes_a_byte) && may_start_table(words[i]))
            add(RS_PART_COLLECTOR, words[i], bytes);
    }
}

static void find_card_table(uintptr_t heap) {
    const char *type = "CardTable|CardTableModRefBS";
    uintptr_t table = field_of(heap, "CollectedHeap", "_barrier_set");
    if (!table)
        table = field_of(static_word("BarrierSet", "_barrier_set"), "CardTableBarrierSet", "_card_table");
    add(RS_PART_COLLECTOR, field_of(table, type, "_byte_map"), field_of(table, type, "_byte_map_size"));
}

static void find_collector_tables(rs_collector collector, uintptr_t heap) {
    uintptr_t words[HEAP_OBJECT_WORDS];
    for (size_t i = 0; i < HEAP_OBJECT_WORDS; i++)
        words[i] = rs_word_at(heap + i * WORD);
    size_t static_words = 0;
    const uintptr_t *statics = rs_vm_static_words(&static_words);
    switch (collector) {
    case RS_COLLECTOR_G1:
        find_bounds(words, HEAP_OBJECT_WORDS, 2);
        break;
    case RS_COLLECTOR_PARALLEL:
        find_lengths(statics, static_words, 1, BITMAP_BYTES);
        find_card_table(heap);
        break;
    case RS_COLLECTOR_SERIAL:
        find_card_table(heap);
        break;
    case RS_COLLECTOR_SHENANDOAH: /* one bit for each word, and later two */
        find_lengths(words, HEAP_OBJECT_WORDS, (uint64_t)WORD * CHAR_BIT, BITMAP_BYTES);
        find_lengths(words, HEAP_OBJECT_WORDS, (uint64_t)WORD * CHAR_BIT, BITMAP_BYTES / 2);
        break;
    default:
        break;
    }
}

/* Each view of the heap, and the tables of its pages. */
static void find_zgc(const rs_heap_shape *shape) {
    add(RS_PART_HEAP, shape->base, shape->span);
    if (!rs_z.generational) {
        add(RS_PART_HEAP, 2 * shape->base, shape->span);
        add(RS_PART_HEAP, 4 * shape->base, shape->span);
    }
    add(RS_PART_COLLECTOR, (uintptr_t)rs_z.pages, rs_z.granules * WORD);
    for (size_t i = 0; i < RS_Z_GENERATIONS; i++)
        add(RS_PART_COLLECTOR, (uintptr_t)rs_z.forwardings[i], rs_z.granules * WORD);
}

/* Not from the heap's shape, which an unsupported collector lacks. */
static void find_heap(rs_collector collector) {
    uintptr_t heap = static_word("Universe", "_collectedHeap");
    uintptr_t reserved = heap + (uintptr_t)rs_vm_offset("CollectedHeap", "_reserved");
    fixed.heap_bytes = field_of(reserved, "MemRegion", "_word_size") * WORD;
    add(RS_PART_HEAP, field_of(reserved, "MemRegion", "_start"), fixed.heap_bytes);
    find_collector_tables(collector, heap);
}

void rs_address_space_open(const rs_jvm *jvm) {
    if (fixed.opened)
        return;
    fixed.opened = true;
    fixed.has_stacks = rs_stacks_open();
    if (jvm->collector == RS_COLLECTOR_ZGC && rs_heap_get_shape())
        find_zgc(rs_heap_get_shape());
    else
        find_heap(jvm->collector);
    uintptr_t start = 0;
    uintptr_t end = 0;
    if (rs_code_bounds(&start, &end))
        add(RS_PART_CODE, start, end - start);
    start = static_word("MetaspaceObj", "_shared_metaspace_base|_aot_metaspace_base");
    add(RS_PART_METASPACE, start,
        static_word("MetaspaceObj", "_shared_metaspace_top|_aot_metaspace_top") - start);
}

void rs_address_space_visit(rs_part_visitor *visitor, void *argument) {
    for (size_t i = 0; i < fixed.count; i++)
        visitor(fixed.ranges[i], argument);
    rs_metaspace_visit(visitor, argument);
    if (fixed.has_stacks)
        rs_visit_stack_ranges(visitor, argument);
}
