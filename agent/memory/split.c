#include "memory/split.h"

#include "hotspot/address_space.h"
#include "os/image.h"
#include "os/malloc_memory.h"
#include "os/memory.h"

#include <stdlib.h>

typedef struct claims {
    rs_part_range *list; /* by start */
    size_t count, capacity;
    size_t next; /* those before it end before the mapping that is being visited */
    bool failed;
    bool seeks_glibc;
    rs_split *split;
} claims;

static struct {
    uint64_t inode;
    int descriptor;
} heap_file = {.descriptor = -1};

static void add_claim(rs_part_range range, void *argument) {
    claims *all = argument;
    if (all->count == all->capacity) {
        size_t capacity = 2 * all->capacity + 256;
        rs_part_range *list = realloc(all->list, capacity * sizeof *list);
        all->failed |= !list;
        if (!list)
            return;
        all->list = list;
        all->capacity = capacity;
    }
    size_t page = rs_page_size();
    all->list[all->count++] =
        (rs_part_range){range.start / page * page, (range.end + page - 1) / page * page, range.part};
}

static int by_start(const void *left, const void *right) {
    const rs_part_range *a = left;
    const rs_part_range *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void list_claims(claims *all) {
    static rs_image own;
    if (own.handle || rs_image_at((uintptr_t)&own, &own))
        add_claim((rs_part_range){own.start, own.end, RS_PART_AGENT}, all);
    rs_address_space_visit(add_claim, all);
    if (all->list)
        qsort(all->list, all->count, sizeof *all->list, by_start);
}

static void note_heap(const rs_mapping *mapping) {
    if (mapping->backing >= RS_BACKING_SHARED_FILE && !heap_file.inode) {
        heap_file.inode = mapping->inode;
        heap_file.descriptor = rs_early_descriptor(mapping->inode);
    }
}

static void count_piece(rs_walk *walk, const rs_mapping *mapping, rs_part_range piece, claims *all) {
    rs_split *split = all->split;
    if (piece.part == RS_PART_HEAP) {
        note_heap(mapping);
        return;
    }
    if (mapping->backing == RS_BACKING_SHARED_MEMORY && heap_file.descriptor >= 0)
        split->shared_bytes += rs_present_bytes(walk, piece.start, piece.end);
    if (mapping->backing >= RS_BACKING_SHARED_FILE)
        return;
    uint64_t bytes = rs_anonymous_bytes(walk, piece.start, piece.end);
    split->hugetlb_bytes += mapping->backing == RS_BACKING_HUGETLB ? bytes : 0;
    uint64_t of_glibc = piece.part == RS_PART_OTHER && bytes && all->seeks_glibc
                            ? rs_glibc_bytes(walk, piece.start, piece.end)
                            : 0;
    split->bytes[RS_PART_MALLOC] += of_glibc;
    split->bytes[piece.part] += bytes > of_glibc ? bytes - of_glibc : 0;
}

static rs_part part_of(rs_backing backing) {
    switch (backing) {
    case RS_BACKING_BREAK:
        return RS_PART_MALLOC;
    case RS_BACKING_FIRST_STACK:
        return RS_PART_STACKS;
    case RS_BACKING_PRIVATE_FILE:
        return RS_PART_FILES;
    default:
        return RS_PART_OTHER;
    }
}

/* The kernel merges neighbouring mappings, so one may have several owners. */
static void count_mapping(rs_walk *walk, const rs_mapping *mapping, void *argument) {
    claims *all = argument;
    for (rs_part_range piece = {.end = mapping->start}; piece.end < mapping->end;) {
        piece = (rs_part_range){piece.end, mapping->end, part_of(mapping->backing)};
        while (all->next < all->count && all->list[all->next].end <= piece.start)
            all->next++;
        const rs_part_range *claim = all->next < all->count ? &all->list[all->next] : NULL;
        if (claim && claim->start < piece.end) {
            bool inside = claim->start <= piece.start;
            uintptr_t edge = inside ? claim->end : claim->start;
            piece.end = edge < piece.end ? edge : piece.end;
            piece.part = inside ? claim->part : piece.part;
        }
        count_piece(walk, mapping, piece, all);
    }
}

static const char *count_mappings(rs_split *split, bool seeks_glibc) {
    claims all = {.split = split, .seeks_glibc = seeks_glibc};
    list_claims(&all);
    const char *failure = all.failed ? "there is no memory for the list of the JVM's ranges"
                                     : rs_walk_mappings(count_mapping, &all);
    free(all.list);
    return failure;
}

/* The mappings of other allocators have no sign, so as much of the unnamed memory is theirs as they say. */
static void credit_allocator(rs_split *split, uint64_t its_bytes) {
    uint64_t *bytes = split->bytes;
    uint64_t more = its_bytes > bytes[RS_PART_MALLOC] ? its_bytes - bytes[RS_PART_MALLOC] : 0;
    more = more < bytes[RS_PART_OTHER] ? more : bytes[RS_PART_OTHER];
    bytes[RS_PART_MALLOC] += more;
    bytes[RS_PART_OTHER] -= more;
}

uint64_t rs_split_heap_file_bytes(void) {
    return heap_file.descriptor < 0 ? 0 : rs_file_memory(heap_file.descriptor, heap_file.inode);
}

const char *rs_split_measure(rs_split *split) {
    *split = (rs_split){0};
    uint64_t allocator_bytes = rs_allocator_bytes();
    /* The JVM's ranges and glibc's headers take safe reads. Without them the heap would count as other. */
    const char *failure = rs_safe_reads_obstacle();
    failure = failure ? failure : count_mappings(split, !allocator_bytes);
    if (!rs_totals_read(&split->totals))
        return "the JVM could not read /proc/self/status";
    credit_allocator(split, allocator_bytes);
    split->heap_file_bytes = rs_split_heap_file_bytes();
    return failure;
}
