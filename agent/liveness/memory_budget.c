#include "liveness/memory_budget.h"

#include "hotspot/layout.h"
#include "mark/heap_map.h"
#include "os/limits.h"

#include <inttypes.h>
#include <stdio.h>

/* Memory is taken only if twice its size, and this much, is to spare. */
#define MARGIN (UINT64_C(16) << 20)

/* Labels tend to take a twenty-fifth of the heap, and can take a quarter. */
enum { USUAL_LABEL_PART = 25, MOST_LABEL_PART = 4 };

rs_memory_budget rs_memory_budget_now(const rs_heap *heap, uint64_t jvm_bytes) {
    uint64_t regions = 0;
    for (uint32_t i = 0; i < heap->count; i++)
        regions += heap->regions[i].used != 0;
    /* The matrix of a heap whose regions all point to each other. */
    uint64_t matrix = regions * heap->count * sizeof(uint64_t);
    uint64_t plain = 2 * rs_heap_map_cost(heap->used_bytes) +
                     rs_most_annex_bytes(&rs_heap_layout, heap->used_bytes) + matrix + jvm_bytes + MARGIN;
    uint64_t spare = rs_spare_memory();
    uint64_t room = spare > plain ? (spare - plain) / 2 : 0;
    uint64_t most = heap->used_bytes / MOST_LABEL_PART + MARGIN;
    uint64_t usual = heap->used_bytes / USUAL_LABEL_PART + MARGIN / 4;
    room = room > usual ? room : usual;
    return (rs_memory_budget){spare, plain, plain + 2 * usual, room < most ? room : most};
}

bool rs_memory_suffices(const rs_memory_budget *budget, bool with_holders, char *reason, size_t size) {
    uint64_t needed = with_holders ? budget->holders_bytes : budget->plain_bytes;
    if (needed <= budget->spare_bytes)
        return true;
    (void)snprintf(reason, size, "%s needs %" PRIu64 " MiB to spare, and there are %" PRIu64,
                   with_holders ? "measuring the holders" : "marking the heap", (needed >> 20) + 1,
                   budget->spare_bytes >> 20);
    return false;
}
