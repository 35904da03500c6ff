/* Measures waste while a survey's first pass runs, as its inspector. An object whose array lies in the
 * worker's window of the heap is measured at once. The others wait, and are read in the order of their
 * arrays through a second cache, so that one copy of a page serves many. */
#pragma once

#include "mark/inspector.h"
#include "waste/probe.h"

enum { RS_WAITING_PROBES = 8192 };

typedef struct rs_meter_worker {
    _Alignas(RS_LINE_ALIGNMENT) rs_prober prober;
    rs_cache *cache;
    rs_probe *waiting;
    size_t waiting_count, waiting_capacity;
} rs_meter_worker;

typedef struct rs_meter {
    rs_inspector inspector;
    rs_waste_facts facts;
    rs_types types;
    rs_sites sites;
    rs_waste_sums sums;
    uint32_t worker_count;
    rs_meter_worker workers[];
} rs_meter;

/* For an open mark with labels, whose inspector it becomes. NULL if there is no memory. */
rs_meter *rs_meter_open(rs_mark *mark, rs_waste_facts facts);
/* Accepts NULL. */
void rs_meter_close(rs_meter *meter);
