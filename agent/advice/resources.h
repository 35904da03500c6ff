/* What the findings about memory outside the heap have in common. */
#pragma once

#include "snapshot/snapshot.h"
#include "text/json.h"

/* What is left of a resource until the nearest limit: its own, the container's or the machine's. */
typedef struct rs_room {
    double amount; /* infinite if nothing tells */
    bool own;      /* the limit is the resource's own */
} rs_room;

rs_room rs_room_of(const rs_memory *memory, rs_resource resource);

/* The share of its own limit from which a resource is a finding even if it does not rise. */
#define RS_NEARLY_USED_UP 0.9

static inline bool rs_is_nearly_used_up(const rs_memory *memory, rs_resource resource) {
    const rs_gauge *gauge = &memory->resources[resource].gauge;
    return gauge->limit > 0 && (double)gauge->used >= RS_NEARLY_USED_UP * (double)gauge->limit;
}

/* What zlib takes from malloc for each stream that has not been ended. */
#define RS_DEFLATER_BYTES (256 * 1024.0)
#define RS_INFLATER_BYTES (40 * 1024.0)

typedef struct rs_zlib_streams {
    double deflaters, inflaters;
} rs_zlib_streams;

rs_zlib_streams rs_live_zlib_streams(const rs_scan *scan);

static inline double rs_zlib_bytes(rs_zlib_streams streams) {
    return streams.deflaters * RS_DEFLATER_BYTES + streams.inflaters * RS_INFLATER_BYTES;
}

/* The live objects that have a cleaner or a finalizer, direct buffers aside. */
double rs_live_cleaners(const rs_scan *scan);

/* What holders keep of a resource: bytes of direct buffers, class loaders, or the bytes of zlib's streams. */
void rs_amounts_of(const rs_holders *holders, rs_resource resource, rs_amounts amounts);

/* The holder that has gained most of a resource during its rise, if that is a good part of so much. */
rs_culprit rs_blame_resource(const rs_snapshot *snapshot, rs_resource resource, double whole);

/* Whether a resource leaks, and longer and further than the compilers' memory rises in a warm-up; or has
 * taken more than it has left, so that there is no time to wait and see. */
bool rs_outlasts_warm_up(const rs_memory *memory, rs_resource resource);

/* Adds a finding about a resource that rises or is nearly used up, or returns NULL. Unless it is certain, the
 * finding is only a doubt. */
rs_finding *rs_resource_finding(const rs_memory *memory, rs_resource resource, const char *kind, bool certain,
                                rs_findings *findings);

/* Ends a sentence whose subject has been written: how fast it grows and when which limit is reached, or
 * without a rise how near that is. */
void rs_append_outlook(const rs_memory *memory, rs_resource resource, rs_finding *finding);
/* The same, with more sentences on that subject before the caution that ends a doubt. */
void rs_append_outlook_and(const rs_memory *memory, rs_resource resource, const char *more,
                           rs_finding *finding);

/* Opens a finding's evidence with the resource's figures. */
rs_json rs_resource_evidence(const rs_memory *memory, rs_resource resource, rs_finding *finding);
