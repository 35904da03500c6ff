#include "os/malloc_memory.h"

#include "os/memory.h"

#include <dlfcn.h>

/* Each arena but the first is made of heaps of this size and alignment. */
#define HEAP_BYTES ((uintptr_t)64 << 20)
enum { LONGEST_HEAP_HEADER = 128, IS_MMAPPED = 2, HEADERS_AT_ONCE = 128 };

typedef int jemalloc_control(const char *name, void *old, size_t *old_size, void *fresh, size_t fresh_size);
typedef int tcmalloc_property(const char *name, size_t *value);

static struct {
    bool known;
    jemalloc_control *jemalloc;
    tcmalloc_property *tcmalloc;
} found;

/* A library may bring an allocator for itself alone, which is not the process's. */
static void *beside_malloc(const char *name) {
    void *symbol = dlsym(RTLD_DEFAULT, name);
    Dl_info its, of_malloc;
    bool beside = symbol && dladdr(symbol, &its) && dladdr(dlsym(RTLD_DEFAULT, "malloc"), &of_malloc) &&
                  its.dli_fbase == of_malloc.dli_fbase;
    return beside ? symbol : NULL;
}

static void look_up(void) {
    if (found.known)
        return;
    found.known = true;
    found.jemalloc = beside_malloc("mallctl");
    found.tcmalloc = beside_malloc("MallocExtension_GetNumericProperty");
}

const char *rs_allocator_name(void) {
    look_up();
    return found.jemalloc ? "jemalloc" : found.tcmalloc ? "tcmalloc" : "glibc";
}

uint64_t rs_allocator_bytes(void) {
    look_up();
    size_t bytes = 0;
    if (found.jemalloc) {
        uint64_t epoch = 1; /* writing it renews the statistics */
        size_t size = sizeof bytes;
        found.jemalloc("epoch", NULL, NULL, &epoch, sizeof epoch);
        found.jemalloc("stats.resident", &bytes, &size, NULL, 0);
    } else if (found.tcmalloc) {
        found.tcmalloc("generic.total_physical_bytes", &bytes);
    }
    return bytes;
}

typedef struct header {
    uintptr_t words[4];
} header;

/* The length of the heap or the large block that starts with this header, or 0. A heap has its arena, which
 * lies just inside a heap, the heap before, and its used and its accessible size. A block has a zero and its
 * size, from which newer releases of glibc leave out those two words. */
static uintptr_t length_at(uintptr_t address, const header *first, uintptr_t end) {
    const uintptr_t *words = first->words;
    if (address % HEAP_BYTES == 0 && words[0] > HEAP_BYTES && words[0] % HEAP_BYTES <= LONGEST_HEAP_HEADER &&
        words[1] % HEAP_BYTES == 0 && words[2] && words[2] <= words[3] && words[3] <= HEAP_BYTES)
        return end - address < HEAP_BYTES ? end - address : HEAP_BYTES;
    uintptr_t size = words[1] - IS_MMAPPED;
    size += size % rs_page_size() ? 2 * sizeof *words : 0;
    return !words[0] && size % rs_page_size() == 0 && size <= end - address ? size : 0;
}

/* Looks at the start of the next so many resident pages. Leaves *at on the first of malloc's and returns its
 * length, or else after those pages. */
static uintptr_t seek(rs_walk *walk, uintptr_t *at, uintptr_t end, size_t pages) {
    header headers[HEADERS_AT_ONCE];
    rs_read reads[HEADERS_AT_ONCE];
    size_t count = 0;
    for (size_t page = rs_page_size(); *at < end && count < pages && !walk->failed; *at += page) {
        if (rs_anonymous_bytes(walk, *at, *at + page)) {
            reads[count] = (rs_read){&headers[count], *at, sizeof(header), false};
            count++;
        }
    }
    rs_read_batch(reads, count);
    for (size_t i = 0; i < count; i++) {
        uintptr_t length = reads[i].done ? length_at(reads[i].from, &headers[i], end) : 0;
        if (length) {
            *at = reads[i].from;
            return length;
        }
    }
    return 0;
}

/* The kernel merges neighbouring mappings, so a block may begin anywhere. One mostly follows another. */
uint64_t rs_glibc_bytes(rs_walk *walk, uintptr_t start, uintptr_t end) {
    uint64_t bytes = 0;
    uintptr_t length = 1;
    for (uintptr_t at = start; at < end && !walk->failed; at += length) {
        length = seek(walk, &at, end, length ? 1 : HEADERS_AT_ONCE);
        bytes += rs_anonymous_bytes(walk, at, at + length);
    }
    return bytes;
}
