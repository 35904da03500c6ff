/* Memory that a marking takes piece by piece and gives back all at once. It is reserved in blocks that grow
 * with the need. Any worker may take from it. */
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct rs_arena {
    pthread_mutex_t lock;
    struct rs_arena_block *blocks;
    char *next, *end;
    size_t taken; /* in all */
} rs_arena;

void rs_arena_open(rs_arena *arena);

/* Zeroed, and aligned to 16 bytes. NULL if memory has run out. */
void *rs_arena_take(rs_arena *arena, size_t bytes);

/* Gives everything back. It can be used again, and may be a zeroed one. */
void rs_arena_clear(rs_arena *arena);
