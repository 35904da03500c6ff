/* The counts of one wrapped method. The calls add to them without a lock, on selected threads only. */
#pragma once

#include "jni/wrap.h"
#include "snapshot/native.h"

#include <stdatomic.h>

/* The store of since_ns in rs_call_counts_start pairs with the acquire in rs_call_counts_running, and
 * publishes the cleared counts. Those publish nothing. regions is set before the JVM is given the wrapper. */
typedef struct rs_call_counts {
    _Atomic uint64_t since_ns; /* when counting started; 0 while it is stopped */
    _Atomic uint64_t calls, total_ns;
    _Atomic uint64_t *regions; /* for each, its epoch above the count of arguments in that epoch */
} rs_call_counts;

/* For a wrapper whose data is an rs_call_counts. */
extern const rs_call_callbacks rs_call_counting;

/* For a zeroed one. False without address space. */
bool rs_call_counts_open(rs_call_counts *counts);

/* From zero. */
void rs_call_counts_start(rs_call_counts *counts);
void rs_call_counts_stop(rs_call_counts *counts);
bool rs_call_counts_running(const rs_call_counts *counts);

/* Brings a row up to date. A region's count is dropped once its contents have moved. */
void rs_call_counts_read(const rs_call_counts *counts, uint32_t region_count, rs_native *row);
