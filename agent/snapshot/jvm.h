/* What the JVM is, and the effective values of the flags that advice depends on. */
#pragma once

#include "snapshot/common.h"

typedef enum rs_collector {
    RS_COLLECTOR_UNKNOWN,
    RS_COLLECTOR_SERIAL,
    RS_COLLECTOR_PARALLEL,
    RS_COLLECTOR_G1,
    RS_COLLECTOR_SHENANDOAH,
    RS_COLLECTOR_ZGC
} rs_collector;

typedef struct rs_jvm {
    int pid;
    char version[64]; /* "21.0.5", "1.8.0_472" */
    int release;      /* 8, 11, 17, ... */
    bool tested;      /* the agent is known to be right on this release */
    rs_collector collector;
    char collector_name[32]; /* "G1", "Serial", "Parallel", "Shenandoah", "ZGC", "CMS", "Epsilon" */
    bool generational;
    bool concurrent;        /* the collector moves objects while the application runs */
    bool pauses_unprompted; /* by the collector's own clock; nothing shows that one waits for a JNI section */
    bool remaps_pages;      /* the collector maps its memory to new addresses as it goes */
    bool sized_regions;     /* an object over half a region takes whole ones, of -XX:G1HeapRegionSize */
    bool numa_allocates;    /* with UseNUMA a thread allocates on its own node */
    bool use_numa_by_default;   /* the collector turns UseNUMA on by itself, and the user did not forbid it */
    bool use_numa;              /* the effective value, which the JVM may have turned off */
    bool use_numa_requested;    /* the user gave -XX:+UseNUMA */
    bool pins_regions;          /* a JNI critical section pins its region, and holds up no collection */
    const char *reads_obstacle; /* a literal: why the agent may not read its memory safely; else NULL */
    uint64_t max_heap_bytes;
    uint64_t tenured_bytes;    /* the most room for long-lived data */
    int64_t section_retries;   /* GCLockerRetryAllocationCount; RS_UNKNOWN where it has no effect */
    uint64_t pause_goal_ns;    /* G1's; 0 elsewhere */
    uint64_t default_pause_ns; /* what pause=auto means: a pause that the collector's own would hide */
} rs_jvm;
