/* The process's memory by part, and whatever can run out besides the heap. */
#pragma once

#include "snapshot/holders.h"
#include "snapshot/series.h"

#define RS_STARTER_DEPTH 24

typedef enum rs_part {
    RS_PART_HEAP,
    RS_PART_COLLECTOR, /* its card tables and mark bitmaps */
    RS_PART_METASPACE,
    RS_PART_CODE,
    RS_PART_STACKS,
    RS_PART_DIRECT,
    RS_PART_MALLOC, /* less what has another name */
    RS_PART_FILES,
    RS_PART_AGENT,
    RS_PART_OTHER
} rs_part;

enum { RS_PART_COUNT = RS_PART_OTHER + 1 };

static const char *const RS_PART_NAMES[] = {"heap",           "collector", "metaspace",    "code",  "stacks",
                                            "direct-buffers", "malloc",    "mapped-files", "agent", "other"};

static inline const char *rs_part_name(rs_part part) {
    return RS_PART_NAMES[part];
}

typedef struct rs_part_range {
    uintptr_t start, end;
    rs_part part;
} rs_part_range;

typedef void rs_part_visitor(rs_part_range range, void *argument);

/* What can run out. That need not be resident memory: the JVM's limits are on what is committed. */
typedef enum rs_resource {
    RS_RESOURCE_CONTAINER, /* its series counts the heap as full, so that it rises only with the rest */
    RS_RESOURCE_DIRECT,
    RS_RESOURCE_METASPACE,
    RS_RESOURCE_THREADS, /* a count, where the others are bytes */
    RS_RESOURCE_NATIVE   /* malloc and other together, since memory passes from the one to the other */
} rs_resource;

enum { RS_RESOURCES = RS_RESOURCE_NATIVE + 1 };

typedef struct rs_gauge {
    int64_t used, limit;    /* either may be RS_UNKNOWN */
    const char *limit_name; /* a literal: "-XX:MaxMetaspaceSize" */
} rs_gauge;

#define RS_UNKNOWN_GAUGE ((rs_gauge){RS_UNKNOWN, RS_UNKNOWN, NULL})

/* Direct buffers and classes stay until a collection finds them dead, so only a marking tells a leak. Of
 * malloc's memory, what is known to be kept is that of live zlib streams. */
typedef enum rs_fate { RS_FATE_UNKNOWN, RS_FATE_KEPT, RS_FATE_NOT_KEPT } rs_fate;

/* Of a resource, what each of rs_holders.list has, and from RS_MAX_HOLDERS on each of rs_holders.shared. */
typedef double rs_amounts[RS_MAX_HOLDERS + RS_MAX_SHARED];

typedef struct rs_watched {
    rs_gauge gauge;
    rs_series series;
    rs_trend trend;
    /* From the last marking before the rise was noticed, to the latest. All is zero while there is no rise.
     */
    rs_fate fate;
    double added; /* of the metaspace, classes */
    rs_amounts gains;
    double cleaners_added; /* objects with a cleaner or a finalizer */
} rs_watched;

/* Among names that differ only in their numbers, the group that has gained most during the present rise. */
typedef struct rs_name_group {
    char pattern[RS_NAME_SIZE]; /* "pool-*-thread-*"; empty if no group has gained */
    uint32_t count, gained;
    uint32_t all_gained; /* by all groups together */
} rs_name_group;

typedef struct rs_memory_part {
    int64_t resident_bytes, limit_bytes; /* either may be RS_UNKNOWN */
    rs_trend trend;
    double growth_bytes_per_s; /* not a number where too little is known */
    rs_series series;          /* every part's has the same times, on the monotonic clock */
} rs_memory_part;

typedef struct rs_memory {
    uint64_t revision;       /* changes with the parts and the gauges; 0 until there are figures */
    int64_t timestamp_ms;    /* at which the parts were measured, or found not to have moved */
    int64_t clock_origin_ms; /* the wall clock's time at second 0 of the series */
    uint64_t cpu_ns;         /* that measuring all this has taken */
    uint64_t resident_bytes, swapped_bytes;
    int64_t spare_bytes;         /* on the machine and in the container; RS_UNKNOWN if nothing tells */
    uint64_t heap_to_come_bytes; /* that the container would be charged if the heap grew to its maximum */
    const char *allocator;       /* a literal: "glibc" */
    bool explicit_gc_disabled;   /* so the JVM cannot free dead direct buffers when it needs their room */
    bool wants_holders;          /* something rises that only a new marking with holders can explain */
    rs_memory_part parts[RS_PART_COUNT];
    uint32_t part_count; /* all of them */
    rs_watched resources[RS_RESOURCES];
    rs_name_group classes, loaders, threads;
    char starter[RS_STARTER_DEPTH]
                [RS_NAME_SIZE]; /* methods that started one of those threads, innermost first */
    uint32_t starter_depth;
} rs_memory;
