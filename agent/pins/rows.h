/* Sums of pin rows, and a list that keeps the rows which matter most. Pure. */
#pragma once

#include "snapshot/native.h"

/* Adds the figures of another row for the same method. An open section keeps its regions. */
void rs_pin_add(rs_pin *sum, const rs_pin *more);

void rs_pin_add_region(rs_pin *pin, int region);

/* Fill list and capacity, and zero the rest. */
typedef struct rs_pin_ranking {
    rs_pin *list;
    uint32_t capacity, count;
    uint32_t weakest;
} rs_pin_ranking;

/* Whether a row would get a place; its names need not be filled in yet. */
bool rs_pin_ranks(const rs_pin_ranking *ranking, const rs_pin *pin);
/* Enters a row that ranks, in the place of the weakest if the list is full. */
void rs_pin_enter(rs_pin_ranking *ranking, const rs_pin *pin);
void rs_pin_sort(rs_pin_ranking *ranking);
