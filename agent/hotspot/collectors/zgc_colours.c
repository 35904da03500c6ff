#include "hotspot/collectors/zgc_colours.h"

#include "hotspot/collectors/zgc_forwarding.h"
#include "hotspot/vmstructs.h"

/* With generations, the low 16 bits are the colour. */
enum { COLOUR_BITS = 16, OLD_TO_OLD = 0x30, REMAP_BITS = 0xf << RS_Z_REMAP_SHIFT };
enum { YOUNG_MOVES = 1 << RS_Z_YOUNG, OLD_MOVES = 1 << RS_Z_OLD };

bool rs_references_are_coloured(void) {
    return rs_z_granules != NULL;
}

static int address_shift(int moves) {
    return RS_ZGC_FIXED_SHIFT ? RS_ZGC_FIXED_SHIFT : RS_Z_REMAP_SHIFT + 1 + moves;
}

uintptr_t rs_uncoloured(uintptr_t reference) {
    if (!rs_z.generational)
        return reference;
    int moves = rs_z_moves_seen(reference);
    if (!(reference >> COLOUR_BITS) || moves < 0)
        return 0;
    return reference >> address_shift(moves);
}

static const rs_z_forwarding *tables_at(uintptr_t offset) {
    return rs_z_granules[offset >> RS_Z_GRANULE_SHIFT].forwarding;
}

/* The generation whose last move an out-of-date reference has missed. */
static int missed_generation(uintptr_t reference, uintptr_t offset) {
    int missed = rs_z_moves_seen(reference) ^ rs_z_moves_seen(*rs_z.good_mask);
    if (missed != (YOUNG_MOVES | OLD_MOVES))
        return missed == YOUNG_MOVES ? RS_Z_YOUNG : RS_Z_OLD;
    return (reference & OLD_TO_OLD) != OLD_TO_OLD && tables_at(offset)[RS_Z_YOUNG].source ? RS_Z_YOUNG
                                                                                          : RS_Z_OLD;
}

uintptr_t rs_coloured_address(uintptr_t reference, bool careful) {
    uintptr_t address = rs_uncoloured(reference);
    uintptr_t base = rs_z.offset_mask + 1;
    /* Without generations the colour is the four bits above the offset. */
    if (address < base || address >= base * (rs_z.generational ? 2 : 16))
        return 0;
    uintptr_t offset = address & rs_z.offset_mask;
    if (!(reference & *rs_z.bad_mask))
        return base + offset;
    const rs_z_forwarding *table =
        &tables_at(offset)[rs_z.generational ? missed_generation(reference, offset) : 0];
    return table->source ? rs_z_forwarded(table, offset, careful) : base + offset;
}

uintptr_t rs_plain_address(uintptr_t reference) {
    if (!rs_references_are_coloured())
        return reference;
    return rs_heap_contains(reference) ? rs_z_address(reference) : 0;
}

uintptr_t rs_thread_colour(const char *thread) {
    if (!rs_z.generational || rs_z.thread_masks < 0)
        return 0;
    uintptr_t good = RS_FIELD(uintptr_t, thread, rs_z.thread_masks);
    uintptr_t bad = RS_FIELD(uintptr_t, thread, rs_z.thread_masks + sizeof good);
    return (good ^ bad) == REMAP_BITS && rs_z_moves_seen(good) >= 0 ? good : 0;
}

uintptr_t rs_coloured_if_moved(uintptr_t word, uintptr_t colour) {
    if (!colour || !rs_heap_contains(word))
        return word;
    int seen = rs_z_moves_seen(colour);
    int missed = seen ^ rs_z_moves_seen(*rs_z.good_mask);
    for (int i = 0; i < RS_Z_GENERATIONS; i++) {
        if (missed & 1 << i && tables_at(word & rs_z.offset_mask)[i].source)
            return word << address_shift(seen) | colour;
    }
    return word;
}

void rs_stack_word_addresses(uintptr_t word, bool careful, uintptr_t addresses[RS_STACK_CANDIDATES]) {
    addresses[0] = addresses[1] = addresses[2] = 0;
    /* With generations, only the frames of a virtual thread that was marked while parked have colours. */
    if (!rs_z.generational || !rs_heap_contains(word)) {
        addresses[0] = rs_coloured_address(word, careful);
        return;
    }
    uintptr_t offset = word & rs_z.offset_mask;
    for (int i = 0; i < RS_Z_GENERATIONS; i++)
        addresses[i] =
            tables_at(offset)[i].source ? rs_z_forwarded(&tables_at(offset)[i], offset, careful) : 0;
    /* The old copy of an object stays where it was until something else is put there, and so outlasts the
     * table that says where it went. */
    if (rs_z_is_allocated(offset))
        addresses[RS_Z_GENERATIONS] = word;
}
