#include "hotspot/collectors/zgc_forwarding.h"

#include "arch/cache_line.h"
#include "os/memory.h"
#include "os/workers.h"

/* An entry of a forwarding table: the object's index in its old page above, its new offset below. */
enum { INDEX_SHIFT = 46, INDEX_SHIFT_IN_PAGE = 42, MAX_PROBES = 4096 };
enum { PIECE_ENTRIES = 512, PIECE_BITS = 10, PIECES = 1 << PIECE_BITS, LOCKS = 64 };

/* A finished table stays as it is until ZGC frees it, and no other is filled in its place before a pause. */
typedef struct copies {
    struct {
        uintptr_t from;
        uint32_t pauses;
    } tags[PIECES];
    uint64_t entries[PIECES][PIECE_ENTRIES];
} copies;

/* A piece has the lock of its number, and the pointer has them all. A reader that finds one taken does
 * without the copies. */
static struct { _Alignas(RS_LINE_ALIGNMENT) atomic_bool taken; } locks[LOCKS];
static copies *kept;

static copies *exchange_copies(copies *fresh) {
    for (size_t i = 0; i < LOCKS; i++) {
        while (atomic_exchange(&locks[i].taken, true))
            rs_yield();
    }
    copies *old = kept;
    kept = fresh;
    for (size_t i = 0; i < LOCKS; i++)
        locks[i].taken = false;
    return old;
}

void rs_z_forwarding_keep_copies(void) {
    rs_release(exchange_copies(rs_reserve(sizeof *kept)), sizeof *kept);
}

void rs_z_forwarding_drop_copies(void) {
    rs_release(exchange_copies(NULL), sizeof *kept);
}

static bool read_copy(const rs_z_forwarding *table, uint32_t place, uint64_t *entry) {
    uint32_t piece = place / PIECE_ENTRIES;
    uintptr_t from = table->entries + piece * sizeof kept->entries[0];
    /* The pieces of one table lie side by side, and so do not push each other out. */
    size_t at = ((table->entries * UINT64_C(0x9e3779b97f4a7c15) >> (64 - PIECE_BITS)) + piece) % PIECES;
    if (table->unfinished || atomic_exchange_explicit(&locks[at % LOCKS].taken, true, memory_order_acquire))
        return false;
    if (kept && (kept->tags[at].from != from || kept->tags[at].pauses != table->pauses)) {
        size_t count = table->length < PIECE_ENTRIES ? table->length : PIECE_ENTRIES;
        kept->tags[at].from = rs_read_safely(kept->entries[at], from, count * sizeof *entry) ? from : 0;
        kept->tags[at].pauses = table->pauses;
    }
    bool found = kept && kept->tags[at].from;
    *entry = found ? kept->entries[at][place % PIECE_ENTRIES] : 0;
    atomic_store_explicit(&locks[at % LOCKS].taken, false, memory_order_release);
    return found;
}

/* Thomas Wang's 32-bit mix, by which ZGC places an entry. */
static uint32_t first_probe(uint32_t index) {
    uint32_t mixed = index * 32767 - 1;
    mixed = (mixed ^ mixed >> 12) * 5;
    mixed = (mixed ^ mixed >> 4) * 2057;
    return mixed ^ mixed >> 16;
}

static uintptr_t search(const rs_z_forwarding *table, uintptr_t offset, bool careful) {
    uint64_t index = (offset - table->start) >> table->alignment_shift % 64;
    uint32_t probe = first_probe((uint32_t)index);
    for (uint32_t tried = 0; tried < table->length && tried < MAX_PROBES; tried++, probe++) {
        uint64_t entry = 0;
        uint32_t place = probe & (table->length - 1);
        bool read = (careful && read_copy(table, place, &entry)) ||
                    rs_copy_from(&entry, table->entries + place * sizeof entry, sizeof entry, careful);
        if (!read || entry == (rs_z.forwards_in_page ? UINT64_MAX : 0))
            break;
        if (entry >> (rs_z.forwards_in_page ? INDEX_SHIFT_IN_PAGE : INDEX_SHIFT) == index)
            return rs_z_address(rs_z.forwards_in_page ? entry : entry >> 1);
    }
    return 0;
}

uintptr_t rs_z_forwarded(const rs_z_forwarding *table, uintptr_t offset, bool careful) {
    /* Beside the application, another thread may be updating the table's description. */
    const rs_z_forwarding seen = *table;
    return search(&seen, offset, careful);
}
