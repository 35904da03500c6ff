/* What one string or collection wastes. That depends on a second object: its array, or what it wraps. A probe
 * has all that is needed of the first, so that the second can be read later. */
#pragma once

#include "mark/objects.h"
#include "waste/sums.h"
#include "waste/types.h"

/* A target that has moved, and has to be looked up in its owner again. */
#define RS_MOVED_TARGET UINT64_MAX

typedef struct rs_probe {
    uint64_t target, owner; /* positions */
    const rs_type *type;
    int32_t size;
    uint16_t site, owner_bytes;
} rs_probe;

/* Of the running JVM. */
typedef struct rs_waste_facts {
    int release;
    uint64_t used_bytes;
    bool could_deduplicate; /* -XX:+UseStringDeduplication works with this collector, and is off */
} rs_waste_facts;

typedef struct rs_prober {
    rs_adder adder;
    rs_types *types;
    rs_waste_facts facts;
    rs_worker *runner; /* whose thread does the work, and is paced: the leader while the others are held */
} rs_prober;

/* Counts what the object tells by itself. Returns whether there is more to it: the probe is then ready. */
bool rs_probe_begin(rs_prober *prober, const char *object, rs_probe *probe);

/* Counts the rest, reading through a cache. If near, it stays within the cache's present window. False if it
 * has counted nothing and should be tried again: later if a pause has begun, or else without near. */
bool rs_probe_finish(rs_prober *prober, rs_cache *cache, bool near, const rs_probe *probe);
