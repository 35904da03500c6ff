#include "hotspot/weak_handles.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/vmstructs.h"

/* A reference is the address of a slot, with its kind in the lowest bits. */
bool rs_weak_is_cleared(jweak reference) {
    uintptr_t slot = (uintptr_t)reference & ~(sizeof slot - 1);
    return !rs_uncoloured(RS_FIELD(uintptr_t, slot, 0));
}
