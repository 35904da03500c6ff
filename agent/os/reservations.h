/* Where the agent's own mappings are, so that their resident pages can be told from the application's.
 * Any thread may call these; none takes a lock. A mapping for which there is no place goes unlisted. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void rs_reservations_add(const void *start, size_t bytes);
void rs_reservations_remove(const void *start);

void rs_reservations_visit(void (*visitor)(uintptr_t start, size_t bytes, void *argument), void *argument);
