/* The part of an action that needs the running JVM. A file outlasts its JVM, so each such part has a
 * stand-in. */
#pragma once

#include "snapshot/advice.h"

#include <stddef.h>

/* Adds that part to the action, which can have one. `later` is a literal. */
__attribute__((format(printf, 3, 4))) void rs_append_live_step(rs_finding *finding, const char *later,
                                                               const char *format, ...);

/* Writes the action with the stand-in. False if it has no such part. */
bool rs_write_later_action(const rs_finding *finding, char *text, size_t size);
