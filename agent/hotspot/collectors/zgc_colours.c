#include "hotspot/collectors/zgc_colours.h"

#include "hotspot/collectors/zgc_pages.h"
#include "os/memory.h"

/* With generations, the low 16 bits are the colour. One of the top four is set: its number tells where the
 * address begins, and which moves of the young (bit 0) and the old generation (bit 1) the reference has seen.
 */
enum { COLOUR_BITS = 16, REMAP_SHIFT = 12, REMAP_MASK = 0xf000, OLD_TO_OLD = 0x30 };
enum { YOUNG_MOVES = 1, OLD_MOVES = 2 };

/* An entry of a forwarding table: the object's index in its old page above, its new offset below. */
enum { INDEX_SHIFT = 46, INDEX_SHIFT_IN_PAGE = 42, MAX_PROBES = 4096 };

bool rs_references_are_coloured(void) {
    return rs_z_granules != NULL;
}

static uintptr_t address_of(uintptr_t offset) {
    return (offset & rs_z.offset_mask) + rs_z.offset_mask + 1;
}

static unsigned remap_number(uintptr_t reference) {
    return (unsigned)__builtin_ctzl(reference & REMAP_MASK) - REMAP_SHIFT;
}

uintptr_t rs_uncoloured(uintptr_t reference) {
    if (!rs_z.generational)
        return reference;
    return reference >> COLOUR_BITS && reference & REMAP_MASK
               ? reference >> (REMAP_SHIFT + 1 + remap_number(reference))
               : 0;
}

/* Thomas Wang's 32-bit mix, by which ZGC places an entry. */
static uint32_t first_probe(uint32_t index) {
    uint32_t mixed = index * 32767 - 1;
    mixed = (mixed ^ mixed >> 12) * 5;
    mixed = (mixed ^ mixed >> 4) * 2057;
    return mixed ^ mixed >> 16;
}

static uintptr_t look_up(const rs_z_forwarding *table, uintptr_t offset, bool careful) {
    uint64_t index = (offset - table->start) >> table->alignment_shift % 64;
    uint32_t probe = first_probe((uint32_t)index);
    for (uint32_t tried = 0; tried < table->length && tried < MAX_PROBES; tried++, probe++) {
        uint64_t entry = 0;
        uintptr_t at = table->entries + (probe & (table->length - 1)) * sizeof entry;
        if (!rs_copy_from(&entry, at, sizeof entry, careful) ||
            entry == (rs_z.forwards_in_page ? UINT64_MAX : 0))
            break;
        if (entry >> (rs_z.forwards_in_page ? INDEX_SHIFT_IN_PAGE : INDEX_SHIFT) == index)
            return address_of(rs_z.forwards_in_page ? entry : entry >> 1);
    }
    return 0;
}

static const rs_z_forwarding *tables_at(uintptr_t offset) {
    return rs_z_granules[offset >> RS_Z_GRANULE_SHIFT].forwarding;
}

/* The generation whose last move an out-of-date reference has missed. */
static int missed_generation(uintptr_t reference, uintptr_t offset) {
    unsigned missed = remap_number(reference) ^ remap_number(*rs_z.good_mask);
    if (missed != (YOUNG_MOVES | OLD_MOVES))
        return missed == YOUNG_MOVES ? RS_Z_YOUNG : RS_Z_OLD;
    return (reference & OLD_TO_OLD) != OLD_TO_OLD && tables_at(offset)[RS_Z_YOUNG].source ? RS_Z_YOUNG
                                                                                          : RS_Z_OLD;
}

uintptr_t rs_coloured_address(uintptr_t reference, bool careful) {
    uintptr_t address = rs_uncoloured(reference);
    uintptr_t view = address / (rs_z.offset_mask + 1);
    /* The fourth bit of a colour without generations marks what only a finalizer reaches. */
    if (!view || view >= (rs_z.generational ? 2 : 16))
        return 0;
    uintptr_t offset = address & rs_z.offset_mask;
    if (!(reference & *rs_z.bad_mask))
        return address_of(offset);
    const rs_z_forwarding *table =
        &tables_at(offset)[rs_z.generational ? missed_generation(reference, offset) : 0];
    return table->source ? look_up(table, offset, careful) : address_of(offset);
}

uintptr_t rs_plain_address(uintptr_t reference) {
    if (!rs_references_are_coloured())
        return reference;
    return rs_heap_contains(reference) ? address_of(reference) : 0;
}

uintptr_t rs_forwarded_address(uintptr_t reference, bool careful) {
    if (!rs_references_are_coloured() || !rs_heap_contains(reference))
        return 0;
    uintptr_t offset = reference & rs_z.offset_mask;
    const rs_z_forwarding *tables = tables_at(offset);
    const rs_z_forwarding *table = tables[RS_Z_YOUNG].source ? &tables[RS_Z_YOUNG] : &tables[RS_Z_OLD];
    return table->source ? look_up(table, offset, careful) : 0;
}
