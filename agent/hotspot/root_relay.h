/* An address visitor that hands each address on as a root like the one given. Private to hotspot/. */
#pragma once

#include "mark/description.h"

typedef struct rs_root_relay {
    rs_root root;
    rs_root_visitor *visitor;
    void *argument;
} rs_root_relay;

static inline bool rs_relay_root(uintptr_t address, void *argument) {
    rs_root_relay *relay = argument;
    relay->root.address = address;
    return relay->visitor(&relay->root, relay->argument);
}
