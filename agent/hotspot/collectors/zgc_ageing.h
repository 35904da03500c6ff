/* Generational ZGC leaves a young page that is nearly full where it is, and only makes it older. That gives
 * the page a new sequence number, and on promotion a new structure, just as if it had been freed and then
 * filled with moved objects. The two differ in time: pages are aged or freed before the pause that starts the
 * moving, and filled after it. So that pause notes which are in place. Private to hotspot/. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The granules that are noted together. */
#define RS_Z_BLOCK 512

/* How many times each generation has begun to move objects. */
typedef struct rs_z_moves {
    uint32_t young, old;
} rs_z_moves;

/* Without it, or without memory, no page counts as aged. */
void rs_z_ageing_open(void);

/* In the pauses. Young moving costs a read of 4 KiB for each block with a young page. */
void rs_z_ageing_note_young_marking(void);
void rs_z_ageing_note_moving(int generation);

/* The rest is for the one thread at a time that reads the page table. */
void rs_z_ageing_follow(size_t block, bool has_young_page);
rs_z_moves rs_z_ageing_moves(void);

/* For a granule whose page was young at the time of `since`, and has just been read again as an older one:
 * whether that page cannot have been filled by a young collection. */
bool rs_z_aged_in_place(size_t granule, rs_z_moves since);
