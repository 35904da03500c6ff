#include "os/sparse.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *rs_sparse_reserve(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return start;
}

bool rs_sparse_open(void *start, size_t bytes) {
    size_t before = (uintptr_t)start % (size_t)getpagesize();
    return mprotect((char *)start - before, before + bytes, PROT_READ | PROT_WRITE) == 0;
}
