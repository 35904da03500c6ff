#include "text/largest.h"

#include <string.h>

void *rs_keep_largest(void *list, uint32_t *count, uint32_t capacity, const void *item, size_t item_size,
                      rs_larger *larger) {
    char *items = list;
    uint32_t at = *count;
    while (at && larger(item, items + (at - 1) * item_size))
        at--;
    if (at == capacity)
        return NULL;
    *count += *count < capacity;
    memmove(items + (at + 1) * item_size, items + at * item_size, (*count - 1 - at) * item_size);
    return memcpy(items + at * item_size, item, item_size);
}
