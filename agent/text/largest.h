/* Keeps the N largest of a stream of items, largest first. Among equals the earlier stays ahead. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the first item ranks before the second. */
typedef bool rs_larger(const void *item, const void *other);

/* Copies the item to its place in a list of *count, which grows up to the capacity and then loses its last.
 * Returns the place, or NULL if the item is too small. */
void *rs_keep_largest(void *list, uint32_t *count, uint32_t capacity, const void *item, size_t item_size,
                      rs_larger *larger);
