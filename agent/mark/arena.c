#include "mark/arena.h"

#include "os/memory.h"

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 128 << 10, HUGE_PAGE = 2 << 20 };
/* A block is paid for whole, so it is only this part of what has been taken. */
enum { BLOCK_PART = 8 };

typedef struct rs_arena_block {
    struct rs_arena_block *next;
    size_t bytes;
} block;

void rs_arena_open(rs_arena *arena) {
    *arena = (rs_arena){.lock = PTHREAD_MUTEX_INITIALIZER};
}

static bool add_block(rs_arena *arena, size_t wanted) {
    size_t bytes = arena->taken / BLOCK_PART > SMALLEST_BLOCK ? arena->taken / BLOCK_PART : SMALLEST_BLOCK;
    bytes = bytes < wanted + sizeof(block) ? wanted + sizeof(block) : bytes;
    block *fresh = rs_reserve(bytes);
    if (!fresh)
        return false;
    if (bytes > HUGE_PAGE)
        rs_prefer_huge_pages(fresh, bytes);
    *fresh = (block){arena->blocks, bytes};
    arena->blocks = fresh;
    arena->next = (char *)(fresh + 1);
    arena->end = (char *)fresh + bytes;
    return true;
}

void *rs_arena_take(rs_arena *arena, size_t bytes) {
    void *piece = NULL;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    pthread_mutex_lock(&arena->lock);
    if (bytes <= (size_t)(arena->end - arena->next) || add_block(arena, bytes)) {
        piece = arena->next;
        arena->next += bytes;
        arena->taken += bytes;
    }
    pthread_mutex_unlock(&arena->lock);
    return piece;
}

void rs_arena_clear(rs_arena *arena) {
    for (block *next = arena->blocks, *gone = NULL; (gone = next);) {
        next = gone->next;
        rs_release(gone, gone->bytes);
    }
    rs_arena_open(arena);
}
