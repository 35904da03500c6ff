/* Sums of pin rows, and a list that keeps the rows which matter most. Pure. */
#pragma once

#include "snapshot/native.h"

/* Adds the figures of another row for the same method. An open section keeps its regions. */
void rs_pin_add(rs_pin *sum, const rs_pin *more);

void rs_pin_add_region(rs_pin *pin, int region);

/* Returns the row's place in the list, where its names may be filled in; NULL if it matters too little. */
rs_pin *rs_pins_enter(rs_pins *pins, const rs_pin *pin);
