/* The memory that a marking needs, against what the machine and the container have to spare. */
#pragma once

#include "snapshot/heap.h"

typedef struct rs_memory_budget {
    uint64_t spare_bytes;
    uint64_t plain_bytes, holders_bytes; /* that must be to spare, without and with holders */
    uint64_t label_bytes;                /* the most that the labels may then take */
} rs_memory_budget;

/* jvm_bytes is what the JVM itself will allocate. */
rs_memory_budget rs_memory_budget_now(const rs_heap *heap, uint64_t jvm_bytes);

/* Writes the reason if not. */
bool rs_memory_suffices(const rs_memory_budget *budget, bool with_holders, char *reason, size_t size);
