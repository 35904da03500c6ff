#include "hotspot/collectors/zgc_ageing.h"

#include "hotspot/collectors/zgc_tables.h"
#include "os/sparse.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64, BLOCK_WORDS = RS_Z_BLOCK / WORD_BITS };

static struct {
    size_t blocks;
    char *followed;             /* by block; NULL until it is open */
    _Atomic uint64_t *in_place; /* a bit for each granule: it had a page that was not to be moved */
    _Atomic bool current;       /* no young marking has begun since those were noted */
    _Atomic uint32_t moves[RS_Z_GENERATIONS];
} ageing;

void rs_z_ageing_open(void) {
    ageing.blocks = rs_z.granules / RS_Z_BLOCK + 1;
    ageing.in_place = rs_sparse_reserve(ageing.blocks * BLOCK_WORDS * sizeof *ageing.in_place);
    ageing.followed = ageing.in_place ? calloc(ageing.blocks, 1) : NULL;
}

void rs_z_ageing_note_young_marking(void) {
    ageing.current = false;
}

static void note_block(size_t block) {
    for (size_t word = block * BLOCK_WORDS; word < (block + 1) * BLOCK_WORDS; word++) {
        uint64_t bits = 0;
        for (size_t i = word * WORD_BITS; i < (word + 1) * WORD_BITS && i < rs_z.granules; i++)
            bits |= (uint64_t)(rs_z.pages[i] && !rs_z.forwardings[RS_Z_YOUNG][i]) << i % WORD_BITS;
        ageing.in_place[word] = bits;
    }
}

static void note_followed_blocks(void) {
    const char *end = ageing.followed + ageing.blocks;
    for (const char *at = ageing.followed; (at = memchr(at, true, (size_t)(end - at))); at++)
        note_block((size_t)(at - ageing.followed));
}

void rs_z_ageing_note_moving(int generation) {
    ageing.moves[generation]++;
    if (generation == RS_Z_YOUNG && ageing.followed) {
        note_followed_blocks();
        ageing.current = true;
    }
}

void rs_z_ageing_follow(size_t block, bool has_young_page) {
    if (ageing.followed && ageing.followed[block] != has_young_page &&
        rs_sparse_open(&ageing.in_place[block * BLOCK_WORDS], BLOCK_WORDS * sizeof *ageing.in_place))
        __atomic_store_n(&ageing.followed[block], has_young_page, __ATOMIC_RELEASE);
}

rs_z_moves rs_z_ageing_moves(void) {
    return (rs_z_moves){ageing.moves[RS_Z_YOUNG], ageing.moves[RS_Z_OLD]};
}

/* The bit is read first: if the next collection has overwritten it, that shows in what is read after it. */
bool rs_z_aged_in_place(size_t granule, rs_z_moves since) {
    if (!ageing.followed || !ageing.followed[granule / RS_Z_BLOCK])
        return false;
    bool in_place = ageing.in_place[granule / WORD_BITS] >> granule % WORD_BITS & 1;
    bool current = ageing.current;
    uint32_t moves = ageing.moves[RS_Z_YOUNG] - since.young;
    return moves == 0 || (moves == 1 && current && in_place);
}
