/* The methods that a compiler has inlined at a call. All reads are safe ones. Private to hotspot/. */
#pragma once

#include "hotspot/code.h"

/* On the agent's thread. */
void rs_scopes_open(void);

/* The JVM's Methods at a return address in compiled code, innermost first; only the compiled one where the
 * others cannot be read. Returns their number, which is 0 for a stub. */
uint32_t rs_methods_at(uintptr_t pc, uintptr_t *methods, uint32_t most);
