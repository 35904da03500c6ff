/* The compilers' maps of where a frame has references while it waits for a call to return. All reads are safe
 * ones, so each call costs system calls: cache what it returns. Private to hotspot/. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RS_OOP_MAP_SLOTS 28

typedef struct rs_oop_map {
    uint8_t count;
    bool in_register;                  /* one is in a register, which across a call is the frame pointer */
    uint32_t narrow;                   /* bit i: that reference is compressed */
    uint16_t places[RS_OOP_MAP_SLOTS]; /* from the stack pointer, in units of four bytes */
} rs_oop_map;

/* On the agent's thread. If this JVM's maps are of no known form, none is ever found. */
void rs_oop_maps_open(void);

/* For a return address at an offset in a blob's code. False if there is no map, or it has too many slots. */
bool rs_oop_map_read(uintptr_t blob, uint32_t code_offset, rs_oop_map *map);

/* Reads one number, of five bytes at most, in the form that the compilers' maps and scopes have. */
uint32_t rs_compressed_number(const uint8_t **next);
