#include "hotspot/weak_handles.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/handles.h"
#include "hotspot/vmstructs.h"

/* A reference is the address of a slot, with its kind in the lowest bits. */
static uintptr_t slot_of(jweak reference) {
    return (uintptr_t)reference & ~(sizeof(uintptr_t) - 1);
}

bool rs_weak_is_cleared(jweak reference) {
    return !rs_uncoloured(RS_FIELD(uintptr_t, slot_of(reference), 0));
}

uintptr_t rs_weak_address(jweak reference) {
    return rs_root_at(slot_of(reference), true);
}
