/* The heap, whichever collector runs it. rs_heap_stage opens it, and fills the snapshot's jvm and heap. */
#pragma once

#include "snapshot/snapshot.h"

/* Whether an address lies in the heap's reserved range, in any of ZGC's views.
 * Safe in a signal handler; false until the heap is open, and for an unknown collector. */
bool rs_heap_contains(uintptr_t address);

/* The region that holds an address, or -1. Safe in a signal handler. */
int rs_heap_region_at(uintptr_t address);

/* The region's epoch at this moment, which the next refresh copies into the snapshot. While it stays the
 * same, an address seen in the region still names the same object. Safe in a signal handler. */
uint32_t rs_heap_epoch(int region);

/* The same for the collector's own unit at an address: a region of G1 or Shenandoah, 2 MiB of a ZGC page, or
 * 2^unit_shift bytes of a space. It does not change with the other units of a joined region. With a
 * concurrent collector, call rs_heap_settled first. A few loads, and safe in a signal handler. */
uint32_t rs_heap_epoch_at(uintptr_t address);

/* Rises when a collector's pause begins and when it ends, and is odd during one. Safe in a signal handler. */
uint64_t rs_heap_pause_count(void);

/* A quick figure that may lack the regions being allocated in; 0 until the heap is open. Takes no lock. */
uint64_t rs_heap_used_bytes(void);

typedef struct rs_heap_shape {
    uintptr_t base;
    uint64_t span;       /* every object lies in base .. base + span */
    uint64_t capacity;   /* the most that can be in use; less than span on ZGC */
    unsigned unit_shift; /* the collector's own region size */
    unsigned region_shift;
    uint32_t regions;
    uint64_t humongous_bytes; /* a larger object has regions to itself; 0 where none has */
    bool scattered; /* a region is a slot for a page that may lie anywhere, and what is committed is hidden */
    bool used_has_gaps; /* the used part of a space includes memory that nothing was allocated in */
    bool hides_stalls;  /* the collector makes threads wait for memory, and that cannot be read */
} rs_heap_shape;

/* NULL until the heap is open. */
const rs_heap_shape *rs_heap_get_shape(void);

/* A run of the heap with one use: a region, a page, or a generation's space. bottom .. top is in use, and
 * stays mapped for the length of a safepoint in which the heap is settled. */
typedef struct rs_space {
    uintptr_t bottom, top, end;
    rs_kind kind;
    uint8_t flags;
    bool continues; /* the humongous object in it began in an earlier space */
} rs_space;

typedef void rs_space_visitor(const rs_space *space, void *argument);

/* Visits the committed spaces. On any thread; outside a safepoint the collector may be changing them. */
void rs_heap_visit(rs_space_visitor *visitor, void *argument);

/* Whether a concurrent collector is between moves, so that each object has one address until its next pause.
 * It also brings epochs and forwarding up to date: call it before reading references. */
bool rs_heap_settled(void);
