#include "hotspot/collectors/zgc_pages.h"

#include "hotspot/collector.h"
#include "hotspot/collectors/zgc_ageing.h"
#include "hotspot/vmstructs.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/sparse.h"

#include <stdlib.h>

/* The table has millions of entries, nearly all empty: only the blocks that ever held a page are read. */
enum { BLOCK = RS_Z_BLOCK, MAX_STRUCT = 256 };
enum { PAGE_SMALL, PAGE_MEDIUM, PAGE_LARGE };
enum { RELOCATING_BIT = 1, PHASE_RELOCATE = 2, OLD_AGE = 15, MEDIUM_ALIGNMENT_SHIFT = 12 };

rs_z_granule *rs_z_granules;

static struct {
    bool *watched; /* by block */
    bool *slot_taken;
    size_t slots;
    size_t lowest_free_slot;
    uint64_t pauses, used; /* at the last update */
    uint64_t next_search_ns;
    uint32_t newest_sequence;
    bool whole, moving;
    /* Each pair is of this reading of the table, and of the last. */
    bool old_moving, old_was_moving;
    rs_z_moves moves, moves_before;
} copy;

bool rs_z_pages_open(void) {
    copy.slots = (rs_z.capacity + RS_Z_GRANULE - 1) >> RS_Z_GRANULE_SHIFT;
    copy.watched = calloc(rs_z.granules / BLOCK + 1, sizeof(bool));
    copy.slot_taken = calloc(copy.slots, sizeof(bool));
    rs_z_granules = rs_sparse_reserve(((rs_z.offset_mask + 1) >> RS_Z_GRANULE_SHIFT) * sizeof(rs_z_granule));
    char byte = 0;
    return copy.watched && copy.slot_taken && rs_z_granules && rs_z.page.bytes <= MAX_STRUCT &&
           rs_z.forwarding.bytes <= MAX_STRUCT && rs_read_safely(&byte, (uintptr_t)rs_z.pages, 1);
}

/* The next granule from this one on that lies in a watched block; rs_z.granules if there is none. */
static size_t watched_from(size_t granule) {
    while (granule < rs_z.granules && !copy.watched[granule / BLOCK])
        granule = (granule / BLOCK + 1) * BLOCK;
    return granule;
}

#define EACH_WATCHED(granule) \
    for (size_t granule = watched_from(0); (granule) < rs_z.granules; (granule) = watched_from((granule) + 1))

static uintptr_t address_of(size_t granule) {
    return rs_z.offset_mask + 1 + (granule << RS_Z_GRANULE_SHIFT);
}

static void read_forwarding(rs_z_forwarding *known, uintptr_t source, bool stale) {
    _Alignas(uintptr_t) char bytes[MAX_STRUCT];
    if (source == known->source && !(source && (stale || known->unfinished)))
        return;
    *known = (rs_z_forwarding){0};
    if (source && rs_read_safely(bytes, source, rs_z.forwarding.bytes))
        *known =
            (rs_z_forwarding){.source = source,
                              .entries = source + rs_z.forwarding.bytes,
                              .start = RS_FIELD(uint64_t, bytes, rs_z.forwarding.start),
                              .length = RS_FIELD(uint32_t, bytes, rs_z.forwarding.length),
                              .pauses = (uint32_t)rs_heap_pause_count(),
                              .alignment_shift = RS_FIELD(uint8_t, bytes, rs_z.forwarding.alignment_shift),
                              .unfinished = RS_FIELD(int32_t, bytes, rs_z.forwarding.users) != 0};
}

/* JDK 11. Returns whether the page is in use, which the count before its forwarding table tells. */
static bool read_forwarding_in_page(rs_z_granule *granule, const char *page, uint32_t sequence) {
    bool in_use = RS_FIELD(uint32_t, page, rs_z.page.forwarding - (ptrdiff_t)sizeof(uintptr_t)) != 0;
    uint8_t type = RS_FIELD(uint8_t, page, rs_z.page.type);
    if (in_use && sequence > copy.newest_sequence)
        copy.newest_sequence = sequence;
    if (granule->page & RELOCATING_BIT)
        granule->forwarding[0] = (rs_z_forwarding){
            .source = granule->page,
            .entries = RS_FIELD(uintptr_t, page, rs_z.page.forwarding),
            .length = RS_FIELD(uint32_t, page, rs_z.page.forwarding + (ptrdiff_t)sizeof(uintptr_t)),
            .pauses = (uint32_t)rs_heap_pause_count(),
            .start = RS_FIELD(uint64_t, page, rs_z.page.start),
            .alignment_shift =
                type == PAGE_SMALL ? (uint8_t)*rs_z.small_alignment_shift : MEDIUM_ALIGNMENT_SHIFT,
            .unfinished = in_use && *rs_z.phase == PHASE_RELOCATE && sequence < copy.newest_sequence};
    return in_use;
}

/* With generations, the two bytes after a page's type are its generation and its age. */
static rs_kind kind_of(const char *page) {
    const char *type = page + rs_z.page.type;
    if (type[0] == PAGE_LARGE)
        return RS_KIND_HUMONGOUS;
    if (!rs_z.generational)
        return RS_KIND_REGULAR;
    if (type[1] == RS_Z_OLD)
        return type[2] == OLD_AGE ? RS_KIND_OLD : RS_KIND_UNKNOWN;
    return type[1] == RS_Z_YOUNG && type[2] < OLD_AGE ? RS_KIND_YOUNG : RS_KIND_UNKNOWN;
}

/* Returns the page's identity, or 0 if it is not in use or was freed under us. */
static uint64_t read_page(size_t index) {
    _Alignas(uintptr_t) char page[MAX_STRUCT];
    rs_z_granule *granule = &rs_z_granules[index];
    if (rs_z.forwards_in_page)
        granule->forwarding[0] = (rs_z_forwarding){0};
    if (!granule->page || !rs_read_safely(page, granule->page & ~(uintptr_t)RELOCATING_BIT, rs_z.page.bytes))
        return 0;
    uint64_t start = RS_FIELD(uint64_t, page, rs_z.page.start);
    uint64_t end = RS_FIELD(uint64_t, page, rs_z.page.extent) + (rs_z.page.extent_is_size ? start : 0);
    uint32_t sequence = RS_FIELD(uint32_t, page, rs_z.page.sequence);
    if (start % RS_Z_GRANULE || index < start >> RS_Z_GRANULE_SHIFT || index >= end >> RS_Z_GRANULE_SHIFT ||
        (rs_z.forwards_in_page && !read_forwarding_in_page(granule, page, sequence)))
        return 0;
    granule->first = (uint32_t)(start >> RS_Z_GRANULE_SHIFT);
    granule->kind = (uint8_t)kind_of(page);
    if (rs_z.generational && rs_z.page.top >= 0) {
        granule->age = RS_FIELD(uint8_t, page, rs_z.page.type + 2);
        granule->filling = granule->top != RS_FIELD(uint64_t, page, rs_z.page.top);
        granule->top = RS_FIELD(uint64_t, page, rs_z.page.top);
    }
    return ((granule->page >> 1) * 0x9e3779b1 + ((uint64_t)sequence << 8) + granule->kind) | UINT64_C(1)
                                                                                                 << 63;
}

static void set_slot(rs_z_granule *granule, size_t slot_plus_one) {
    atomic_store_explicit(&granule->slot, (uint32_t)slot_plus_one, memory_order_relaxed);
}

/* Whether a page that reads as another has only grown older. An old collection may fill old pages at any
 * time. */
static bool has_only_aged(size_t index, const rs_z_granule *before) {
    const rs_z_granule *now = &rs_z_granules[index];
    if (!before->identity || now->age <= before->age || now->first != before->first ||
        now->top != before->top)
        return false;
    bool old_moved = copy.old_was_moving || rs_z_ageing_moves().old != copy.moves_before.old;
    return !(now->age == OLD_AGE && old_moved) && rs_z_aged_in_place(index, copy.moves_before);
}

static void update_granule(size_t index, bool stale) {
    rs_z_granule *granule = &rs_z_granules[index];
    uintptr_t page = RS_FIELD(uintptr_t, &rs_z.pages[index], 0);
    for (int i = 0; i < RS_Z_GENERATIONS && rs_z.forwardings[i]; i++)
        read_forwarding(&granule->forwarding[i], RS_FIELD(uintptr_t, &rs_z.forwardings[i][index], 0), stale);
    copy.old_moving |= granule->forwarding[RS_Z_OLD].unfinished;
    if (!page && !granule->page) {
        copy.moving |= granule->forwarding[0].unfinished || granule->forwarding[1].unfinished;
        return;
    }
    /* A page that stays in the table is used again only after a pause, or after its objects have left.
     * One that is filling is read until its top rests: once it has aged, it is known by that top. */
    uint64_t identity = granule->identity;
    bool same = true;
    if (page != granule->page || stale || granule->moving || granule->filling || !identity) {
        const rs_z_granule before = {
            .identity = identity, .first = granule->first, .age = granule->age, .top = granule->top};
        granule->page = page;
        identity = read_page(index);
        same = identity == before.identity || (identity && has_only_aged(index, &before));
    }
    bool moving = granule->forwarding[0].unfinished || granule->forwarding[1].unfinished;
    if (!same || moving || granule->moving)
        rs_heap_renew(address_of(index));
    granule->identity = identity;
    granule->moving = moving;
    copy.moving |= moving;
    if (!identity && granule->slot) {
        size_t slot = granule->slot - 1;
        copy.slot_taken[slot] = false;
        copy.lowest_free_slot = slot < copy.lowest_free_slot ? slot : copy.lowest_free_slot;
        set_slot(granule, 0);
    }
}

/* Returns the bytes of the pages that have their slots. */
static uint64_t give_slots(void) {
    uint64_t bytes = 0;
    EACH_WATCHED(index) {
        rs_z_granule *granule = &rs_z_granules[index];
        if (granule->identity && !granule->slot) {
            while (copy.lowest_free_slot < copy.slots && copy.slot_taken[copy.lowest_free_slot])
                copy.lowest_free_slot++;
            if (copy.lowest_free_slot == copy.slots)
                continue;
            copy.slot_taken[copy.lowest_free_slot] = true;
            set_slot(granule, copy.lowest_free_slot + 1);
            rs_heap_renew(address_of(index));
        }
        bytes += granule->identity ? RS_Z_GRANULE : 0;
    }
    return bytes;
}

static uint64_t read_watched(bool stale) {
    copy.moving = copy.old_moving = false;
    bool has_young_page = false;
    EACH_WATCHED(index) {
        update_granule(index, stale);
        has_young_page |= rs_z_granules[index].identity && rs_z_granules[index].age < OLD_AGE;
        if ((index + 1) % BLOCK == 0) {
            rs_z_ageing_follow(index / BLOCK, has_young_page);
            has_young_page = false;
        }
    }
    copy.moves_before = copy.moves;
    copy.old_was_moving = copy.old_moving;
    return give_slots();
}

/* Returns whether it found a page in a block that was not watched. */
static bool search_table(void) {
    bool found = false;
    static const uintptr_t nothing[BLOCK];
    for (size_t first = 0; first < rs_z.granules; first += BLOCK) {
        size_t count = rs_z.granules - first < BLOCK ? rs_z.granules - first : BLOCK;
        if (!copy.watched[first / BLOCK] &&
            memcmp(&rs_z.pages[first], nothing, count * sizeof *nothing) != 0 &&
            rs_sparse_open(&rs_z_granules[first], count * sizeof *rs_z_granules))
            found = copy.watched[first / BLOCK] = true;
    }
    return found;
}

bool rs_z_pages_update(bool thorough) {
    copy.moves = rs_z_ageing_moves(); /* first, so that no move in it is later than the count of pauses */
    uint64_t pauses = rs_heap_pause_count();
    uint64_t used = rs_z_used_bytes();
    if (!thorough && copy.whole && !copy.moving && pauses == copy.pauses && used == copy.used)
        return true;
    uint32_t newest = copy.newest_sequence;
    uint64_t found = read_watched(pauses != copy.pauses || pauses % 2);
    if (found < used && used == rs_z_used_bytes() && !copy.moving &&
        (thorough || rs_now_ns() >= copy.next_search_ns)) {
        copy.next_search_ns = rs_now_ns() + RS_SECOND;
        if (search_table())
            found = read_watched(true);
    }
    /* Which of JDK 11's pages are still to be moved depends on the newest one. */
    if (newest != copy.newest_sequence)
        found = read_watched(true);
    copy.pauses = pauses;
    copy.used = used;
    copy.whole = found == used;
    return !copy.moving;
}

bool rs_z_pages_moving(void) {
    return copy.moving;
}

bool rs_z_is_allocated(uintptr_t offset) {
    const rs_z_granule *granule = &rs_z_granules[offset >> RS_Z_GRANULE_SHIFT];
    uintptr_t page = granule->page;
    return page && (rs_z.page.top < 0 || offset < granule->top ||
                    offset < rs_word_at(page + (uintptr_t)rs_z.page.top));
}

void rs_z_pages_visit(rs_space_visitor *visitor, void *argument) {
    EACH_WATCHED(index) {
        const rs_z_granule *granule = &rs_z_granules[index];
        uintptr_t end = address_of(index + 1);
        /* ZGC itself counts a page as used in full. */
        if (granule->slot)
            visitor(&(rs_space){address_of(index), end, end, granule->kind,
                                granule->moving ? RS_FLAG_COLLECTION_SET : 0,
                                granule->kind == RS_KIND_HUMONGOUS && granule->first != index},
                    argument);
    }
}
