/* The roots that the JVM keeps in plain variables up to JDK 13, and in handles later. Private to hotspot/. */
#pragma once

#include "mark/description.h"

/* False if this JVM describes none. */
bool rs_well_known_open(void);

/* With safe reads. Returns false if the visitor has ended the visit. */
bool rs_guess_well_known(rs_address_visitor *visitor, void *argument);
