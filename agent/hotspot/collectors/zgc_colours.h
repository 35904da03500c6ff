/* ZGC's references carry a colour, and may name the place that an object has left. These turn one into the
 * object's address in the heap's first view, or 0. The heap must be settled (rs_heap_settled).
 * With careful, the forwarding is read with safe reads, as it must be outside a safepoint. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool rs_references_are_coloured(void);

/* For a reference as the heap or a global handle holds it. */
uintptr_t rs_coloured_address(uintptr_t reference, bool careful);

/* For a reference as a stack or a local handle holds it, taken to be up to date. */
uintptr_t rs_plain_address(uintptr_t reference);

/* Where a stack's reference leads if it is out of date, which its bits do not tell; 0 if nothing left there.
 */
uintptr_t rs_forwarded_address(uintptr_t reference, bool careful);

/* Without forwarding, and safe anywhere: where the object was when the reference was stored. */
uintptr_t rs_uncoloured(uintptr_t reference);
