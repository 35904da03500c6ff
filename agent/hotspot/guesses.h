/* From words that may or may not be references to the heap addresses that they could stand for. Each function
 * returns false if the visitor has ended the visit. Private to hotspot/. */
#pragma once

#include "mark/description.h"

/* A word that can hold only a whole pointer. */
bool rs_guess_pointer(uintptr_t word, rs_address_visitor *visitor, void *argument);

/* The same for each word of a range that may be unmapped. */
bool rs_guess_pointers(uintptr_t start, uintptr_t end, rs_address_visitor *visitor, void *argument);

/* A word of compiled code's, either half of which may also be a compressed reference. */
bool rs_visit_stack_word(uintptr_t word, bool careful, rs_address_visitor *visitor, void *argument);
