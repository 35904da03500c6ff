/* The object, class and field at a sampled address, from the headers that the signal handler copied. */
#pragma once

#include "arch/address.h"
#include "hotspot/layout.h"
#include "sampling/sampler.h"
#include "sampling/window.h"

#define RS_KNOWN_CLASSES 1024
#define RS_KNOWN_FIELDS 2048

typedef struct rs_known_class {
    uintptr_t klass;
    uintptr_t identity; /* 0 if it is no class */
    uint32_t checked_ms;
    rs_name name;
    rs_shape shape;
} rs_known_class;

typedef struct rs_known_field {
    uintptr_t klass;
    uintptr_t identity;
    uint32_t offset;
    bool is_static;
    rs_name name;
} rs_known_field;

/* A zeroed one is empty. It holds names, so it must be emptied when they are pruned. */
typedef struct rs_owners {
    rs_known_class classes[RS_KNOWN_CLASSES];
    rs_known_field fields[RS_KNOWN_FIELDS];
} rs_owners;

/* Fills in the sample's class, field and element as far as they are certain. Returns where the object
 * starts, or 0. */
uintptr_t rs_find_owner(rs_owners *owners, rs_names *names, const rs_capture *capture, const rs_use *use,
                        rs_sample *sample);
