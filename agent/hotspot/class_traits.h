/* What the marker needs to know of a class to name holders: whose fields are plumbing, and which have roles.
 */
#pragma once

#include "mark/description.h"

/* After rs_fields_open. Safe reads only, on any thread. */
rs_class_traits rs_class_traits_read(uintptr_t klass);
